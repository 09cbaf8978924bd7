/* Equal-cost multipath: all packets from one source to one destination take the same path. */
#include "routing/tree/climb.h"

static unsigned choose(const weft_routing *routing, weft_router *router, const weft_packet *packet,
                       const weft_hop *hops, unsigned count)
{
    (void)routing, (void)hops;
    /* A draw for this stand-in is a hash of the seed, the flow and the hop. */
    weft_packet flow = {
        .source = packet->source, .sequence = packet->destination, .hops = packet->hops};
    return weft_random_below(weft_router_random(router, &flow, 0), count);
}

const weft_routing_descriptor ecmp_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "ecmp",
              "one random shortest path for each source and destination; 1 VC", NULL,
              TREE_FAMILIES},
    .candidates = climb_candidates,
    .choose = choose,
};
