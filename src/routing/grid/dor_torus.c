/* Dimension order on tori: the shorter way round each ring, lowest dimension first. Two VC sets
   break the rings' cycles, by one of three rules. */
#include "core/error.h"
#include "routing/grid/steps.h"

#include <stdlib.h>

typedef enum VcRule { RULE_DATELINE, RULE_ENTRY, RULE_BALANCED } VcRule;

/* Under the balanced rule, phase 0 enters a ring and phase 1 + s goes on in VC set s. */
enum { BALANCED_PHASES = 3 };

static const weft_parameter parameters[] = {
    {.name = "vc-rule",
     .kind = WEFT_CHOICE,
     .fallback = "dateline",
     .choices = "dateline|entry|balanced",
     .help = "change VC set at the wrap link, or pick it on entering a ring: by the coordinates, "
             "or evenly"},
    {0},
};

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    VcRule *rule = routing->data = malloc(sizeof *rule);
    if (!rule)
        return NO_MEMORY(error);
    *rule = (VcRule)weft_argument_integer(arguments, "vc-rule");
    routing->vcs_needed = DATELINE_SETS;
    routing->phase_count = *rule == RULE_BALANCED ? BALANCED_PHASES : DATELINE_PHASES;
    routing->oblivious = true;
    return WEFT_OK;
}

static weft_hop balanced_hop(Ring ring, bool down, uint32_t set)
{
    return (weft_hop){.port = grid_port(ring.dimension, down),
                      .vc_set = (uint8_t)set,
                      .phase = (uint8_t)(ring_ends_now(ring, down) ? 0 : 1 + set)};
}

/* Set 0 never takes the wrap link and set 1 never the middle one. A shortest path takes at most
   one of the two, and a tied one exactly one. */
__attribute__((noinline)) static unsigned balanced_hops(Leg leg, uint32_t phase, weft_hop *hops)
{
    Ring ring = ring_of(leg, leg_first_dimension(leg));
    bool down = ring_down_is_shorter(ring), wraps = ring_wraps_ahead(ring, down);
    uint32_t middle = (ring.side - 1) / 2;
    hops[0] = balanced_hop(ring, down, phase > 0 ? phase - 1 : wraps);
    if (phase > 0)
        return 1;
    if (ring_is_tied(ring))
        hops[1] = balanced_hop(ring, true, !wraps);
    else if (!wraps && (ring.from > middle) == (ring.to > middle))
        hops[1] = balanced_hop(ring, down, 1);
    else
        return 1;
    return 2;
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    VcRule rule = *(const VcRule *)routing->data;
    Leg leg = leg_at(routing, at);
    uint32_t phase = at->phase;
    if (rule == RULE_BALANCED)
        return balanced_hops(leg, phase, hops);
    Ring ring = ring_of(leg, leg_first_dimension(leg));
    unsigned count = dateline_hops(ring, phase, hops);
    if (rule == RULE_ENTRY)
        hops[0].vc_set = hops[count - 1].vc_set = entry_vc_set(ring, phase);
    return count;
}

const weft_routing_descriptor torus_dor_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "dor", "dimension order with dateline VCs; 2 VCs", parameters,
              "torus"},
    .create = create,
    .candidates = candidates,
};
