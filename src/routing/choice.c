#include "routing/choice.h"

unsigned choose_least_occupied(const weft_routing *routing, weft_router *router,
                               const weft_packet *packet, const weft_hop *hops, unsigned count)
{
    (void)routing;
    enum { PURPOSE_TIE = 100 }; /* apart from the draws of any plan */
    uint16_t best[WEFT_MAX_HOPS];
    uint32_t least = weft_router_occupancy(router, hops[0].port), ties = 1;
    best[0] = 0;
    for (unsigned i = 1; i < count; i++) {
        uint32_t occupancy = weft_router_occupancy(router, hops[i].port);
        if (occupancy < least) {
            least = occupancy;
            ties = 0;
        }
        if (occupancy == least)
            best[ties++] = (uint16_t)i;
    }
    if (ties == 1)
        return best[0];
    return best[weft_random_below(weft_router_random(router, packet, PURPOSE_TIE), ties)];
}

weft_status create_oblivious(weft_routing *routing, const weft_arguments *arguments,
                             weft_error *error)
{
    (void)arguments, (void)error;
    routing->oblivious = true;
    return WEFT_OK;
}

uint32_t escape_vc_mask(const weft_routing *routing, unsigned set, unsigned vcs)
{
    (void)vcs;
    uint32_t own = UINT32_C(1) << set;
    return own < routing->adaptive_sets ? own : own == routing->adaptive_sets ? ~(own - 1) : 0;
}
