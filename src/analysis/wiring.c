#include "analysis/wiring.h"

#include "core/error.h"
#include "topology/topology.h"

#include <stdlib.h>

static bool is_port(const weft_topology *topology, uint32_t router, uint32_t port)
{
    return router < topology->routers && port < topology->radix;
}

static weft_status read_links(Wiring *wiring, weft_error *error)
{
    const weft_topology *topology = wiring->topology;
    for (uint32_t output = 0; output < wiring->channels; output++) {
        uint32_t router = output / wiring->radix, port = output % wiring->radix;
        weft_link link = topology_output(topology, router, port);
        if (link_joins_routers(link) && !is_port(topology, link.peer, link.port))
            return BAD_INPUT(error,
                             "the topology %s leads port %u of router %u to no router's port",
                             topology->descriptor->about.name, port, router);
        wiring->leaving[output] =
            link_joins_routers(link) ? link.peer * wiring->radix + link.port : NO_CHANNEL;
    }
    return WEFT_OK;
}

static weft_status read_endpoints(Wiring *wiring, weft_error *error)
{
    const weft_topology *topology = wiring->topology;
    for (uint32_t endpoint = 0; endpoint < topology->endpoints; endpoint++) {
        weft_attachment in = topology_injection(topology, endpoint);
        weft_attachment out = topology_ejection(topology, endpoint);
        if (!is_port(topology, in.router, in.port) || !is_port(topology, out.router, out.port))
            return BAD_INPUT(error, "the topology %s attaches endpoint %u to no router's port",
                             topology->descriptor->about.name, endpoint);
        wiring->entry[endpoint] = in.router * wiring->radix + in.port;
        wiring->exit[endpoint] = out.router;
        wiring->receivers[out.router]++;
    }
    return WEFT_OK;
}

weft_status wiring_build(const weft_topology *topology, Wiring *wiring, weft_error *error)
{
    uint32_t channels = topology->routers * topology->radix;
    *wiring = (Wiring){.topology = topology,
                       .radix = topology->radix,
                       .channels = channels,
                       .leaving = calloc(channels, sizeof(uint32_t)),
                       .entry = calloc(topology->endpoints, sizeof(uint32_t)),
                       .exit = calloc(topology->endpoints, sizeof(uint32_t)),
                       .receivers = calloc(topology->routers, sizeof(uint32_t))};
    if (!wiring->leaving || !wiring->entry || !wiring->exit || !wiring->receivers)
        return NO_MEMORY(error);
    TRY(read_links(wiring, error));
    return read_endpoints(wiring, error);
}

void wiring_free(Wiring *wiring)
{
    free(wiring->leaving);
    free(wiring->entry);
    free(wiring->exit);
    free(wiring->receivers);
}
