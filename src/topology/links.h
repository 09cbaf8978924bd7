/* The usual links, for families to return. */
#ifndef WEFT_TOPOLOGY_LINKS_H
#define WEFT_TOPOLOGY_LINKS_H

#include <weft/topology.h>

static inline weft_link endpoint_link(uint32_t endpoint)
{
    return (weft_link){.kind = WEFT_ENDPOINT_LINK, .peer = endpoint, .latency = 1, .rate = 1};
}

static inline weft_link local_link(const weft_topology *topology, uint32_t peer, uint32_t port)
{
    return (weft_link){WEFT_LOCAL_LINK, peer, port, topology->local_latency, 1};
}

#endif
