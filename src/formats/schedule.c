#include "formats/schedule.h"

#include "core/array.h"
#include "core/error.h"
#include "core/text.h"
#include "core/value.h"

#include <stdio.h>
#include <stdlib.h>

bool transfers_begin(TransferList *list, uint32_t sender)
{
    if (!ARRAY_RESERVE(list->transfers, list->capacity, list->count + 1) ||
        !ARRAY_RESERVE(list->path_nodes, list->path_node_capacity, list->path_node_count + 1))
        return false;
    list->transfers[list->count++] = (ScheduleTransfer){.step = list->steps - 1,
                                                        .chunk = {0, SCHEDULE_NO_NODE},
                                                        .first = (uint32_t)list->path_node_count};
    list->path_nodes[list->path_node_count++] = sender;
    return true;
}

bool transfers_extend(TransferList *list, uint32_t node)
{
    if (!ARRAY_RESERVE(list->path_nodes, list->path_node_capacity, list->path_node_count + 1))
        return false;
    list->path_nodes[list->path_node_count++] = node;
    list->transfers[list->count - 1].hops++;
    return true;
}

void transfers_free(TransferList *list)
{
    free(list->transfers);
    free(list->path_nodes);
    *list = (TransferList){0};
}

static weft_status read_sides(const char *spec, ScheduleNetwork *network, weft_error *error)
{
    static const weft_parameter torus[] = {{"size", WEFT_SIDES, .least = 1,
                                            .most = SCHEDULE_MOST_NODES, .help = "such as 8x8",
                                            .positional = true, .required = true},
                                           {0}};
    static const weft_parameter hypercube[] = {
        {"n", WEFT_INTEGER, .most = 24, .help = "dimensions", .positional = true, .required = true},
        {0}};
    weft_arguments *arguments;
    TRY(weft_arguments_parse(spec, network->hypercube ? hypercube : torus, NULL, &arguments,
                             error));
    if (network->hypercube) {
        network->dimensions = (unsigned)weft_argument_integer(arguments, "n");
        for (unsigned i = 0; i < network->dimensions; i++)
            network->sides[i] = 2;
    } else {
        network->dimensions = weft_argument_sides(arguments, "size", network->sides);
    }
    weft_arguments_destroy(arguments);
    return WEFT_OK;
}

weft_status schedule_network_parse(const char *spec, ScheduleNetwork *network, weft_error *error)
{
    char name[SPEC_NAME_SIZE];
    int family = name_position("torus|hypercube", spec_name(spec, name));
    if (family < 0)
        return BAD_INPUT(error,
                         "schedules are for tori and hypercubes, such as torus:5x5 or "
                         "hypercube:4, not '%.60s'",
                         spec);
    *network = (ScheduleNetwork){.hypercube = family == 1, .nodes = 1};
    TRY(read_sides(spec, network, error));
    for (unsigned i = 0; i < network->dimensions; i++) {
        if (network->sides[i] > SCHEDULE_MOST_NODES / network->nodes)
            return BAD_INPUT(error, "%.60s is too large: a schedule has at most %d nodes", spec,
                             SCHEDULE_MOST_NODES);
        network->nodes *= network->sides[i];
    }
    return WEFT_OK;
}

const char *schedule_network_spec(const ScheduleNetwork *network, char spec[SCHEDULE_SPEC_SIZE])
{
    if (network->hypercube) {
        snprintf(spec, SCHEDULE_SPEC_SIZE, "hypercube:%u", network->dimensions);
        return spec;
    }
    *spec = '\0';
    for (unsigned i = 0; i < network->dimensions; i++)
        text_append(spec, SCHEDULE_SPEC_SIZE, "%s%u", i ? "x" : "torus:", network->sides[i]);
    return spec;
}

weft_status schedule_check_size(const ScheduleHeader *header, weft_error *error)
{
    uint32_t most =
        header->broadcast ? SCHEDULE_MOST_BROADCAST_NODES : SCHEDULE_MOST_EXCHANGE_NODES;
    if (header->network.nodes <= most)
        return WEFT_OK;
    return BAD_INPUT(error, "%u nodes are too many: %s has at most %u", header->network.nodes,
                     header->broadcast ? "a broadcast" : "an all-to-all that is read or verified",
                     most);
}
