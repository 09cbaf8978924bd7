/* The toll routing, which is weft's own: what its forms for each family share.

   A packet that joins a queue also delays those behind it, so a queue is charged at a multiple of
   its length, and each router takes the way with the least latency plus toll. A link that the
   router cannot see is taken to be like the one before it. Nothing is learned or fed back. */
#ifndef WEFT_ROUTING_HIGH_RADIX_TOLL_H
#define WEFT_ROUTING_HIGH_RADIX_TOLL_H

#include "port_watch.h"

#include <math.h>

typedef struct Toll {
    Watch watch;
    double weight, unseen, slack;
    uint32_t draws;
} Toll;

/* The flits in this router that are routed to an output and have not crossed the switch. Without
   speed-up a busy link's whole queue stands here. It comes last in the port's bytes. */
typedef struct Waiting {
    uint32_t flits;
    uint32_t told; /* what the group was last told of them */
} Waiting;

static const weft_parameter toll_parameters[] = {
    {"weight", WEFT_REAL, "8", 0, 1e6, .help = "cycles of toll for each flit in a queue"},
    {"unseen", WEFT_REAL, "1.5", 0, 1e3,
     .help = "a detour's second queue, as a multiple of its first"},
    {"slack", WEFT_REAL, "2", 0, 1e6, .help = "packets of queue that a detour must save"},
    {"draws", WEFT_INTEGER, "4", 1, 64, .help = "random detours to weigh at a router"},
    {0},
};

static inline Waiting *waiting_for(const weft_routing *routing, const weft_router *router,
                                   uint32_t port)
{
    return (Waiting *)((char *)router->port_data + (size_t)(port + 1) * routing->port_bytes) - 1;
}

static inline double toll_of(const weft_routing *routing, const weft_router *router, uint32_t port)
{
    const Toll *self = routing->data;
    return self->weight *
           (read_port(routing, router, port).queue + waiting_for(routing, router, port)->flits);
}

/* What a detour costs beyond its extra latency, given the toll of its first link. */
static inline double detour_toll(const Toll *self, const weft_packet *packet, double first)
{
    return (1 + self->unseen) * first + self->weight * self->slack * packet->flits;
}

static inline double local_hop_time(const weft_routing *routing)
{
    return routing->topology->local_latency + routing->router_delay;
}

typedef struct Best {
    unsigned index;
    double cost;
} Best;

static inline void consider(Best *best, unsigned index, double cost)
{
    if (cost < best->cost)
        *best = (Best){index, cost};
}

/* A descriptor's `choose` among minimal hops and one unbroken run of side steps. */
static inline unsigned direct_or_aside(const weft_routing *routing, weft_router *router,
                                       const weft_packet *packet, const weft_hop *hops,
                                       unsigned count)
{
    const Toll *self = routing->data;
    Best best = {0, INFINITY};
    unsigned sides = 0, last_side = 0;
    for (unsigned i = 0; i < count; i++) {
        if (hops[i].detour) {
            sides++;
            last_side = i;
        } else {
            consider(&best, i, toll_of(routing, router, hops[i].port));
        }
    }
    if (best.cost <= local_hop_time(routing) + detour_toll(self, packet, 0))
        return best.index;
    unsigned turn = weft_random_below(weft_router_random(router, packet, DRAW_WAYPOINT), sides);
    for (unsigned draw = 0; draw < self->draws && draw < sides; draw++) {
        turn = turn + 1 < sides ? turn + 1 : 0;
        double toll = toll_of(routing, router, hops[last_side - turn].port);
        consider(&best, last_side - turn,
                 local_hop_time(routing) + detour_toll(self, packet, toll));
    }
    return best.index;
}

/* A VC set as a range of the even shares of a port's VCs, of which there are `vcs_needed`. */
typedef struct Shares {
    uint8_t first, last;
} Shares;

static inline uint32_t vcs_of_shares(const weft_routing *routing, Shares shares, unsigned vcs)
{
    return (uint32_t)((UINT64_C(1) << (shares.last + 1U) * vcs / routing->vcs_needed) -
                      (UINT64_C(1) << shares.first * vcs / routing->vcs_needed));
}

static inline void toll_head_routed(const weft_routing *routing, weft_router *router,
                                    weft_packet *packet, uint32_t in_port, uint32_t out_port)
{
    (void)in_port;
    waiting_for(routing, router, out_port)->flits += packet->flits;
}

static inline uint32_t toll_flit_sent(const weft_routing *routing, weft_router *router,
                                      uint32_t in_port, uint32_t out_port, uint64_t departure)
{
    const Watch *watch = routing->data;
    Waiting *waiting = waiting_for(routing, router, out_port);
    waiting->flits--;
    if (watch->lateness && out_port >= watch->first_global_port) {
        note_occupancy(routing, router, out_port, (int)(waiting->flits - waiting->told));
        waiting->told = waiting->flits;
    }
    return watch_flit(routing, router, in_port, out_port, departure);
}

static inline weft_status toll_create(weft_routing *routing, const weft_arguments *arguments,
                                      weft_error *error)
{
    Toll *self = network_create(routing, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->weight = weft_argument_real(arguments, "weight");
    self->unseen = weft_argument_real(arguments, "unseen");
    self->slack = weft_argument_real(arguments, "slack");
    self->draws = (uint32_t)weft_argument_integer(arguments, "draws");
    /* Flits in the next router's pipeline are no queue either. */
    self->watch.extra_window = routing->router_delay ? routing->router_delay - 1 : 0;
    watch_ports(routing, true);
    routing->port_bytes += sizeof(Waiting);
    routing->hooks.head_routed = toll_head_routed;
    routing->hooks.flit_sent = toll_flit_sent;
    return WEFT_OK;
}

#endif
