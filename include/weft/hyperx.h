/* The geometry of the `hyperx` family (the flattened butterfly), for routings.

   A router's id is x0 + side0*(x1 + side1*...). Its ports are its endpoints and then, dimension by
   dimension, the other routers of its line in ascending order. */
#ifndef WEFT_HYPERX_H
#define WEFT_HYPERX_H

#include <weft/divide.h>
#include <weft/topology.h>

typedef struct weft_hyperx_dimension {
    weft_divisor side;
    weft_divisor stride; /* between the ids of neighbours */
    uint32_t first_port;
} weft_hyperx_dimension;

typedef struct weft_hyperx {
    uint32_t dimension_count;
    weft_divisor endpoints;   /* on a router */
    uint32_t floor_routers;   /* in a row of the floor plan; 0 without one */
    uint32_t floor_endpoints; /* in a row of one router's square of it */
    bool lengths;             /* latencies follow the floor plan */
    uint32_t longest_latency; /* no link takes longer */
    weft_hyperx_dimension dimensions[WEFT_MAX_DIMENSIONS];
} weft_hyperx;

/* Only for a topology whose family is "hyperx". */
static inline const weft_hyperx *weft_hyperx_of(const weft_topology *topology)
{
    return (const weft_hyperx *)topology->data;
}

/* A router's coordinate in one dimension. */
static inline uint32_t weft_hyperx_coordinate(const weft_hyperx_dimension *dimension,
                                              uint32_t router)
{
    return weft_modulo(weft_divide(router, dimension->stride), dimension->side);
}

/* The port between two routers of a line, by their coordinates. */
static inline uint32_t weft_hyperx_port(const weft_hyperx_dimension *dimension, uint32_t from,
                                        uint32_t to)
{
    return dimension->first_port + to - (to > from);
}

/* The number of dimensions in which two routers differ. */
static inline uint32_t weft_hyperx_distance(const weft_hyperx *shape, uint32_t from, uint32_t to)
{
    uint32_t distance = 0;
    for (const weft_hyperx_dimension *along = shape->dimensions; from != to; along++) {
        distance += weft_modulo(from, along->side) != weft_modulo(to, along->side);
        from = weft_divide(from, along->side);
        to = weft_divide(to, along->side);
    }
    return distance;
}

/* The minimal next hop between two different routers, in the lowest dimension that differs or,
   if `descending`, the highest. */
static inline uint32_t weft_hyperx_next_port(const weft_hyperx *shape, uint32_t from, uint32_t to,
                                             bool descending)
{
    const weft_hyperx_dimension *along =
        shape->dimensions + (descending ? shape->dimension_count - 1 : 0);
    for (;; along += descending ? -1 : 1) {
        uint32_t here = weft_hyperx_coordinate(along, from);
        uint32_t there = weft_hyperx_coordinate(along, to);
        if (here != there)
            return weft_hyperx_port(along, here, there);
    }
}

#endif
