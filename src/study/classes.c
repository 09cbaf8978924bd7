#include "study/classes.h"

#include "core/error.h"

uint32_t classes_vcs_needed(const weft_options *options, uint32_t routing_needs)
{
    (void)options;
    return routing_needs;
}

weft_status classes_configure(Setup *setup, const weft_monitor *monitor, weft_error *error)
{
    (void)monitor;
    TRY(stream_create(setup->context, setup->topology, setup->options, 0, &setup->streams[0],
                      error));
    setup->longest_packet = stream_facts(setup->streams[0]).longest_packet;
    setup->sim.classes[0].stream = setup->streams[0];
    return WEFT_OK;
}
