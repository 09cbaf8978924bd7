/* Planar-adaptive routing (Chien and Kim 1992): adaptive between the lowest unfinished dimension
   and the next, which has a VC set for each direction of travel in the lowest. */
#include "routing/choice.h"
#include "routing/grid/steps.h"

enum { SET_RISING, SET_FALLING, SET_LOWEST, SET_COUNT };

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments, (void)error;
    routing->vcs_needed = SET_COUNT;
    return WEFT_OK;
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    Leg leg = leg_at(routing, at);
    uint32_t lowest = leg_first_dimension(leg), next = lowest + 1;
    hops[0] = (weft_hop){.port = mesh_port(leg, lowest), .vc_set = SET_LOWEST};
    if (next == leg.grid->dimensions || !leg_moves_in(leg, next))
        return 1;
    hops[1] = (weft_hop){.port = mesh_port(leg, next),
                         .vc_set = hops[0].port % 2 ? SET_FALLING : SET_RISING};
    return 2;
}

const weft_routing_descriptor planar_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "planar", "adaptive in two dimensions at a time; 3 VCs", NULL,
              "mesh|hypercube"},
    .create = create,
    .candidates = candidates,
    .choose = choose_least_occupied,
};
