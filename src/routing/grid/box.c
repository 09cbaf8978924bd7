#include "routing/grid/box.h"

#include "routing/grid/steps.h"

uint32_t box_draw(const weft_routing *routing, const weft_router *router, const weft_packet *packet)
{
    Leg leg = leg_between(routing, router->id, packet->target);
    uint32_t waypoint = 0;
    for (uint32_t d = 0; d < leg.grid->dimensions; d++) {
        Ring ring = ring_of(leg, d);
        uint32_t length = leg_length_in(leg, d), x = ring.from;
        if (length > 0) {
            uint64_t bits = weft_router_random(router, packet, (uint8_t)(1 + d));
            bool up = leg.grid->wraps ? ring.ahead == length && !(ring_is_tied(ring) && bits & 1)
                                      : ring.from < ring.to;
            x = (up ? ring.from : ring.to) + weft_random_below(bits, length + 1);
        }
        waypoint += (x < ring.side ? x : x - ring.side) * leg.grid->axes[d].stride;
    }
    return waypoint;
}

double box_chance(const weft_routing *routing, uint32_t source, uint32_t destination,
                  uint32_t waypoint)
{
    Leg whole = leg_between(routing, source, destination);
    Leg first = leg_between(routing, source, waypoint);
    Leg second = leg_between(routing, waypoint, destination);
    double chance = 1;
    for (uint32_t d = 0; d < whole.grid->dimensions; d++) {
        uint32_t length = leg_length_in(whole, d);
        uint32_t before = leg_length_in(first, d), after = leg_length_in(second, d);
        if (before + after != length)
            return 0;
        bool by_coin = whole.grid->wraps && ring_is_tied(ring_of(whole, d)) && before && after;
        chance *= (by_coin ? 0.5 : 1) / (length + 1);
    }
    return chance;
}
