#include "analysis/channels.h"

#include "core/error.h"
#include "topology/topology.h"

#include <stdlib.h>

static bool is_port(const weft_topology *topology, uint32_t router, uint32_t port)
{
    return router < topology->routers && port < topology->radix;
}

static weft_status read_links(ChannelMap *map, weft_error *error)
{
    const weft_topology *topology = map->topology;
    for (uint32_t output = 0; output < map->channels; output++) {
        uint32_t router = output / map->radix, port = output % map->radix;
        weft_link link = topology_output(topology, router, port);
        if (link_joins_routers(link) && !is_port(topology, link.peer, link.port))
            return BAD_INPUT(error,
                             "the topology %s leads port %u of router %u to no router's port",
                             topology->descriptor->about.name, port, router);
        map->leaving[output] =
            link_joins_routers(link) ? link.peer * map->radix + link.port : NO_CHANNEL;
    }
    return WEFT_OK;
}

static weft_status read_endpoints(ChannelMap *map, weft_error *error)
{
    const weft_topology *topology = map->topology;
    for (uint32_t endpoint = 0; endpoint < topology->endpoints; endpoint++) {
        weft_attachment in = topology_injection(topology, endpoint);
        weft_attachment out = topology_ejection(topology, endpoint);
        if (!is_port(topology, in.router, in.port) || !is_port(topology, out.router, out.port))
            return BAD_INPUT(error, "the topology %s attaches endpoint %u to no router's port",
                             topology->descriptor->about.name, endpoint);
        map->entry[endpoint] = in.router * map->radix + in.port;
        map->exit[endpoint] = out.router;
        map->receivers[out.router]++;
    }
    return WEFT_OK;
}

weft_status channel_map_build(const weft_topology *topology, ChannelMap *map, weft_error *error)
{
    uint32_t channels = topology->routers * topology->radix;
    *map = (ChannelMap){.topology = topology,
                        .radix = topology->radix,
                        .channels = channels,
                        .leaving = calloc(channels, sizeof(uint32_t)),
                        .entry = calloc(topology->endpoints, sizeof(uint32_t)),
                        .exit = calloc(topology->endpoints, sizeof(uint32_t)),
                        .receivers = calloc(topology->routers, sizeof(uint32_t))};
    if (!map->leaving || !map->entry || !map->exit || !map->receivers)
        return NO_MEMORY(error);
    TRY(read_links(map, error));
    return read_endpoints(map, error);
}

void channel_map_free(ChannelMap *map)
{
    free(map->leaving);
    free(map->entry);
    free(map->exit);
    free(map->receivers);
}
