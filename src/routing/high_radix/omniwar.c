/* OmniWAR (McDonald et al. 2019): any unaligned dimension at each hop, and side steps while VCs
   remain. The phase, like the VC, is the number of hops made. */
#include "side_steps.h"

static const weft_parameter parameters[] = {
    {"steps", WEFT_INTEGER, NULL, 0, WEFT_MAX_VCS,
     .help = "VCs beyond one a dimension, each a side step; as many as dimensions by default"},
    WEIGHT_BIAS_PARAMETER,
    {0},
};

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    uint32_t dimensions = routing->topology->dimensions;
    routing->vcs_needed = dimensions + (weft_argument_given(arguments, "steps")
                                            ? (uint32_t)weft_argument_integer(arguments, "steps")
                                            : dimensions);
    routing->phase_count = routing->vcs_needed + 1;
    return weighted_create(routing, arguments, error);
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    const weft_hyperx *shape = &network_of(routing)->hyperx;
    const weft_hop direct = {.vc_set = (uint8_t)at->phase, .phase = (uint8_t)(at->phase + 1)};
    weft_hop aside = direct;
    aside.detour = 1;
    bool may_step =
        routing->vcs_needed - at->phase > weft_hyperx_distance(shape, at->router, at->target);
    unsigned count = 0;
    for (uint32_t i = 0; i < shape->dimension_count; i++)
        count +=
            hops_along(&shape->dimensions[i], at, direct, may_step ? &aside : NULL, hops + count);
    return count;
}

const weft_routing_descriptor omniwar_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "omniwar",
              "a weighted choice among all unaligned dimensions at each hop", parameters, "hyperx"},
    .create = create,
    .candidates = candidates,
    .choose = weighted_choose,
};
