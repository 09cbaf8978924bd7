/* Duato (1993) on meshes and hypercubes: any shortest path on the adaptive VCs, with dimension
   order on VC 0 as the escape. A packet may return from the escape. */
#include "routing/choice.h"
#include "routing/grid/steps.h"

enum { SET_ESCAPE, SET_ADAPTIVE };

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments, (void)error;
    routing->vcs_needed = 2;
    routing->adaptive_sets = 1 << SET_ADAPTIVE;
    return WEFT_OK;
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    unsigned count = productive_hops(leg_at(routing, at), SET_ADAPTIVE, hops);
    hops[count] = (weft_hop){.port = hops[0].port, .vc_set = SET_ESCAPE};
    return count + 1;
}

const weft_routing_descriptor mesh_duato_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "duato",
              "fully adaptive on shortest paths, with an escape VC; 2 VCs", NULL, "mesh|hypercube"},
    .create = create,
    .candidates = candidates,
    .vc_mask = escape_vc_mask,
    .choose = choose_least_occupied,
};
