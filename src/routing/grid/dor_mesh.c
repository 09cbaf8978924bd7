/* Dimension order on meshes and hypercubes: the lowest unfinished dimension first, on any VC. */
#include "routing/choice.h"
#include "routing/grid/steps.h"

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    Leg leg = leg_at(routing, at);
    hops[0] = (weft_hop){.port = mesh_port(leg, leg_first_dimension(leg)), .vc_set = WEFT_ANY_VC};
    return 1;
}

const weft_routing_descriptor mesh_dor_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "dor", "dimension order; 1 VC", NULL, "mesh|hypercube"},
    .create = create_oblivious,
    .candidates = candidates,
};
