/* O1TURN (Seo et al. 2005) on a HyperX: the source picks ascending or descending dimensions. */
#include "legs.h"

enum { ASCENDING, DESCENDING };

static const weft_parameter parameters[] = {
    {"adaptive", WEFT_FLAG, "no", .help = "take the order whose first port is less occupied"},
    {0},
};

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    Network *network = network_create(routing, sizeof *network);
    if (!network)
        return out_of_memory(error);
    declare_leg(routing, ASCENDING, (weft_phase){.starts = true}, 0, 0);
    declare_leg(routing, DESCENDING, (weft_phase){.starts = true}, 1, 1);
    network->descending = 1 << DESCENDING;
    routing->oblivious = !weft_argument_integer(arguments, "adaptive");
    return WEFT_OK;
}

static void plan(const weft_routing *routing, weft_router *router, weft_packet *packet)
{
    uint32_t occupancy[2] = {0, 0};
    if (!routing->oblivious && router->id != packet->target)
        for (unsigned order = ASCENDING; order <= DESCENDING; order++)
            occupancy[order] = weft_router_occupancy(
                router, weft_hyperx_next_port(&network_of(routing)->hyperx, router->id,
                                              packet->target, order == DESCENDING));
    if (occupancy[ASCENDING] == occupancy[DESCENDING])
        packet->phase = weft_router_random(router, packet, DRAW_TIE) & 1;
    else
        packet->phase = occupancy[ASCENDING] < occupancy[DESCENDING] ? ASCENDING : DESCENDING;
}

static double plan_chance(const weft_routing *routing, uint32_t source, uint32_t destination,
                          uint32_t phase, uint32_t target)
{
    (void)routing;
    (void)source;
    (void)phase;
    return target == destination ? 0.5 : 0;
}

const weft_routing_descriptor hyperx_xyyx_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "xyyx", "ascending or descending dimensions, by a coin",
              parameters, "hyperx"},
    .create = create,
    .candidates = leg_candidates,
    .plan = plan,
    .plan_chance = plan_chance,
};
