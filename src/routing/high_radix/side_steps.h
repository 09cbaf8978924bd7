/* What the HyperX routings that decide at every hop share. */
#ifndef WEFT_ROUTING_HIGH_RADIX_SIDE_STEPS_H
#define WEFT_ROUTING_HIGH_RADIX_SIDE_STEPS_H

#include "legs.h"

/* Writes the minimal hop of a dimension, if it is unaligned, and then its side steps if `aside` is
   given. The two patterns supply all but the port. Returns how many hops there are. */
static inline unsigned hops_along(const weft_hyperx_dimension *along, const weft_position *at,
                                  weft_hop direct, const weft_hop *aside, weft_hop *hops)
{
    uint32_t here = weft_hyperx_coordinate(along, at->router);
    uint32_t there = weft_hyperx_coordinate(along, at->target);
    if (here == there)
        return 0;
    unsigned count = 0;
    direct.port = (uint8_t)weft_hyperx_port(along, here, there);
    hops[count++] = direct;
    for (uint32_t i = 0; aside && i + 1 < along->side.value; i++) {
        if (along->first_port + i != direct.port) {
            hops[count] = *aside;
            hops[count++].port = (uint8_t)(along->first_port + i);
        }
    }
    return count;
}

/* Likewise for the lowest dimension that is unaligned. */
static inline unsigned hops_in_order(const weft_hyperx *shape, const weft_position *at,
                                     weft_hop direct, const weft_hop *aside, weft_hop *hops)
{
    unsigned count = 0;
    for (const weft_hyperx_dimension *along = shape->dimensions; count == 0; along++)
        count = hops_along(along, at, direct, aside, hops);
    return count;
}

typedef struct Weighted {
    Network network;
    int64_t bias;
} Weighted;

#define WEIGHT_BIAS_PARAMETER                                                                      \
    {                                                                                              \
        "bias", WEFT_INTEGER, "0", 0, 1e6,                                                         \
            .help = "flits added to each occupancy; more favours minimal hops"                     \
    }

static inline weft_status weighted_create(weft_routing *routing, const weft_arguments *arguments,
                                          weft_error *error)
{
    Weighted *self = network_create(routing, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->bias = weft_argument_integer(arguments, "bias");
    return WEFT_OK;
}

/* A descriptor's `choose`: the least occupancy times hops to go. A tie goes to a minimal hop, and
   otherwise to the first from a random start. */
static inline unsigned weighted_choose(const weft_routing *routing, weft_router *router,
                                       const weft_packet *packet, const weft_hop *hops,
                                       unsigned count)
{
    const Weighted *self = routing->data;
    uint32_t distance = weft_hyperx_distance(&self->network.hyperx, router->id, packet->target);
    unsigned best = 0, at = weft_random_below(weft_router_random(router, packet, DRAW_TIE), count);
    int64_t least = INT64_MAX;
    for (unsigned left = count; left > 0; left--, at = at + 1 < count ? at + 1 : 0) {
        int64_t load = weft_router_occupancy(router, hops[at].port) + self->bias;
        int64_t rank = 2 * load * (distance + hops[at].detour) + hops[at].detour;
        if (rank < least) {
            least = rank;
            best = at;
        }
    }
    return best;
}

#endif
