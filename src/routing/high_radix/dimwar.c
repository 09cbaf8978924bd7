/* DimWAR (McDonald et al. 2019): dimension order, with at most one side step in each dimension. */
#include "side_steps.h"

enum { ALIGNING, STEPPED_ASIDE };

static const weft_parameter parameters[] = {WEIGHT_BIAS_PARAMETER, {0}};

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    routing->vcs_needed = 2;
    routing->phase_count = 2;
    return weighted_create(routing, arguments, error);
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    bool stepped = at->phase == STEPPED_ASIDE;
    const weft_hop direct = {.vc_set = stepped, .phase = ALIGNING};
    const weft_hop aside = {.vc_set = 0, .phase = STEPPED_ASIDE, .detour = 1};
    return hops_in_order(&network_of(routing)->hyperx, at, direct, stepped ? NULL : &aside, hops);
}

const weft_routing_descriptor dimwar_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "dimwar",
              "dimension order, with a weighted side step in each dimension", parameters, "hyperx"},
    .create = create,
    .candidates = candidates,
    .choose = weighted_choose,
};
