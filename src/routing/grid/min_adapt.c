/* Any shortest path on the adaptive VCs, with a dimension-order escape that a packet never leaves.
   On tori the escape picks its VC on entering each ring. */
#include "routing/choice.h"
#include "routing/grid/steps.h"

enum { PHASE_ADAPTIVE, PHASE_ESCAPE }; /* on tori the dateline's phases follow PHASE_ESCAPE */

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments, (void)error;
    uint32_t escape_sets = grid_of(routing->topology)->wraps ? DATELINE_SETS : 1;
    routing->vcs_needed = routing->phase_count = escape_sets + 1;
    routing->adaptive_sets = 1U << escape_sets;
    return WEFT_OK;
}

static unsigned escape_hops(Leg leg, uint32_t crossed, weft_hop *hops)
{
    uint32_t dimension = leg_first_dimension(leg);
    if (!leg.grid->wraps) {
        hops[0] = (weft_hop){.port = mesh_port(leg, dimension), .phase = PHASE_ESCAPE};
        return 1;
    }
    Ring ring = ring_of(leg, dimension);
    unsigned count = dateline_hops(ring, crossed, hops);
    for (unsigned i = 0; i < count; i++) {
        hops[i].vc_set = entry_vc_set(ring, crossed);
        hops[i].phase += PHASE_ESCAPE;
    }
    return count;
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    Leg leg = leg_at(routing, at);
    if (at->phase != PHASE_ADAPTIVE)
        return escape_hops(leg, at->phase - PHASE_ESCAPE, hops);
    unsigned count = productive_hops(leg, (uint8_t)(routing->vcs_needed - 1), hops);
    return count + escape_hops(leg, 0, hops + count);
}

const weft_routing_descriptor min_adapt_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "min-adapt",
              "as duato, but a packet stays on the escape; 2 VCs, on tori 3", NULL,
              "mesh|torus|hypercube"},
    .create = create,
    .candidates = candidates,
    .vc_mask = escape_vc_mask,
    .choose = choose_least_occupied,
};
