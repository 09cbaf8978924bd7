#include "routing/grid/layers.h"

unsigned layer_hops(Leg leg, uint32_t dimension, uint32_t phase, weft_hop *hops)
{
    if (!leg.grid->wraps) {
        bool express = leg.grid->express_latency[0] > 0;
        hops[0] =
            (weft_hop){.port = express ? cmesh_port(leg, dimension) : mesh_port(leg, dimension),
                       .vc_set = (uint8_t)phase,
                       .phase = (uint8_t)phase};
        return 1;
    }
    uint32_t crossed = phase % DATELINE_PHASES;
    unsigned count = dateline_hops(ring_of(leg, dimension), crossed, hops);
    for (unsigned i = 0; i < count; i++) {
        hops[i].vc_set += (uint8_t)(phase - crossed);
        hops[i].phase += (uint8_t)(phase - crossed);
    }
    return count;
}

weft_status waypoint_create(weft_routing *routing, const weft_arguments *arguments,
                            weft_error *error)
{
    (void)arguments, (void)error;
    uint8_t second = second_layer(routing);
    routing->vcs_needed = routing->phase_count = 2U * second;
    for (uint8_t phase = 0; phase < second; phase++)
        routing->phases[phase] =
            (weft_phase){.starts = phase == 0, .to_waypoint = true, .then = second};
    routing->oblivious = true;
    return WEFT_OK;
}

unsigned waypoint_candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    Leg leg = leg_at(routing, at);
    return layer_hops(leg, leg_first_dimension(leg), at->phase, hops);
}
