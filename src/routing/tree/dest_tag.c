/* The butterfly's one path: each stage sets one digit of the position to the target's. */
#include "routing/choice.h"
#include "topology/fly.h"

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    const Fly *fly = routing->topology->data;
    weft_divisor weight = fly->weights[weft_divide(at->router, fly->stage_routers)];
    hops[0] = (weft_hop){.port = (uint8_t)weft_modulo(weft_divide(at->target, weight), fly->k),
                         .vc_set = WEFT_ANY_VC};
    return 1;
}

const weft_routing_descriptor dest_tag_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "dest-tag",
              "the destination's digits, most significant first; 1 VC", NULL, "fly"},
    .create = create_oblivious,
    .candidates = candidates,
};
