/* One step along one dimension of a grid: what all grid routings are made of. */
#ifndef WEFT_ROUTING_GRID_STEPS_H
#define WEFT_ROUTING_GRID_STEPS_H

#include "topology/grid.h"

#include <weft/routing.h>

/* Where a packet is and where its leg ends. */
typedef struct Leg {
    const Grid *grid;
    GridPoint here, there;
} Leg;

static inline Leg leg_between(const weft_routing *routing, uint32_t router, uint32_t target)
{
    const Grid *grid = grid_of(routing->topology);
    return (Leg){grid, grid_point(grid, router), grid_point(grid, target)};
}

static inline Leg leg_at(const weft_routing *routing, const weft_position *at)
{
    return leg_between(routing, at->router, at->target);
}

static inline bool leg_moves_in(Leg leg, uint32_t dimension)
{
    return (leg.here ^ leg.there) & leg.grid->axes[dimension].mask;
}

static inline uint32_t leg_first_dimension(Leg leg)
{
    return grid_first_difference(leg.grid, leg.here, leg.there);
}

static inline uint32_t leg_last_dimension(Leg leg)
{
    return grid_last_difference(leg.grid, leg.here, leg.there);
}

/* The port of a mesh that leads closer in a dimension. */
static inline uint8_t mesh_port(Leg leg, uint32_t dimension)
{
    GridPoint mask = leg.grid->axes[dimension].mask;
    return grid_port(dimension, (leg.here & mask) > (leg.there & mask));
}

/* The same in a cmesh: an express link, if the packet is on an edge with half a side to go. */
static inline uint8_t cmesh_port(Leg leg, uint32_t dimension)
{
    const Grid *grid = leg.grid;
    uint32_t from = grid_coordinate(grid, leg.here, dimension);
    uint32_t to = grid_coordinate(grid, leg.there, dimension);
    uint32_t across = 1 - dimension, row = grid_coordinate(grid, leg.here, across);
    bool far = 2 * (from > to ? from - to : to - from) >= grid->axes[dimension].side.value;
    if (far && (row == 0 || row == grid->axes[across].side.value - 1))
        return grid_port(across, row == 0);
    return grid_port(dimension, from > to);
}

/* A leg's part in one dimension of a torus. */
typedef struct Ring {
    uint32_t dimension, side, from, to;
    uint32_t ahead; /* hops if it goes up */
} Ring;

static inline Ring ring_between(const Grid *grid, uint32_t dimension, uint32_t from, uint32_t to)
{
    uint32_t side = grid->axes[dimension].side.value;
    return (Ring){dimension, side, from, to, to - from + (side & -(uint32_t)(to < from))};
}

static inline Ring ring_of(Leg leg, uint32_t dimension)
{
    return ring_between(leg.grid, dimension, grid_coordinate(leg.grid, leg.here, dimension),
                        grid_coordinate(leg.grid, leg.there, dimension));
}

static inline bool ring_down_is_shorter(Ring ring)
{
    return 2 * ring.ahead > ring.side;
}

static inline bool ring_is_tied(Ring ring)
{
    return 2 * ring.ahead == ring.side;
}

/* Whether the wrap link is on the way, the next hop included. */
static inline bool ring_wraps_ahead(Ring ring, bool down)
{
    return (ring.from > ring.to) != down;
}

/* These two select by arithmetic, since a branch on the direction cannot be predicted. */
static inline bool ring_wraps_now(Ring ring, bool down)
{
    return ring.from == ((ring.side - 1) & ((uint32_t)down - 1));
}

static inline bool ring_ends_now(Ring ring, bool down)
{
    return ring.ahead == 1 + ((ring.side - 2) & -(uint32_t)down);
}

/* Dally and Seitz's dateline: VC set 0 up to a ring's wrap link, and set 1 from that link on. The
   phase is 1 between the wrap link and the packet's last hop in the ring, and otherwise 0. */
enum { DATELINE_SETS = 2, DATELINE_PHASES = 2 };

static inline weft_hop dateline_hop(Ring ring, bool down, uint32_t phase)
{
    uint32_t crossed = phase | ring_wraps_now(ring, down);
    return (weft_hop){.port = grid_port(ring.dimension, down),
                      .vc_set = (uint8_t)crossed,
                      .phase = (uint8_t)(crossed & !ring_ends_now(ring, down))};
}

/* The shorter way round, or both ways if they are equal. */
static inline unsigned dateline_hops(Ring ring, uint32_t phase, weft_hop *hops)
{
    hops[0] = dateline_hop(ring, ring_down_is_shorter(ring), phase);
    if (!ring_is_tied(ring))
        return 1;
    hops[1] = dateline_hop(ring, true, phase);
    return 2;
}

/* In place of the dateline: set 1 for a whole ring if the packet entered it above its target.
   Taking the wrap link turns that comparison round. */
static inline uint8_t entry_vc_set(Ring ring, uint32_t phase)
{
    return (uint8_t)((ring.from > ring.to) ^ phase);
}

/* Hops of a shortest path in one dimension of a mesh or torus. */
static inline uint32_t leg_length_in(Leg leg, uint32_t dimension)
{
    Ring ring = ring_of(leg, dimension);
    bool down = leg.grid->wraps ? ring_down_is_shorter(ring) : ring.from > ring.to;
    return down ? ring.side - ring.ahead : ring.ahead;
}

/* Every hop that leads closer, lowest dimension first, into phase 0. */
static inline unsigned productive_hops(Leg leg, uint8_t vc_set, weft_hop *hops)
{
    unsigned count = 0;
    for (uint32_t d = 0; d < leg.grid->dimensions; d++) {
        if (!leg_moves_in(leg, d))
            continue;
        uint8_t port = mesh_port(leg, d);
        if (leg.grid->wraps) {
            Ring ring = ring_of(leg, d);
            port = grid_port(d, ring_down_is_shorter(ring));
            if (ring_is_tied(ring))
                hops[count++] = (weft_hop){.port = grid_port(d, true), .vc_set = vc_set};
        }
        hops[count++] = (weft_hop){.port = port, .vc_set = vc_set};
    }
    return count;
}

#endif
