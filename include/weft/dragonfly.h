/* The geometry of the `dragonfly` family, for routings.

   Routers and endpoints are numbered group by group. A router's ports are its p endpoints, the
   other routers of its group in ascending order, and its h global links. Router i of a group holds
   the group's links from i*h on. */
#ifndef WEFT_DRAGONFLY_H
#define WEFT_DRAGONFLY_H

#include <weft/groups.h>

typedef struct weft_dragonfly {
    weft_groups groups;
    weft_divisor endpoints; /* on a router */
    uint32_t first_global_port;
} weft_dragonfly;

/* Only for a topology whose family is "dragonfly". */
static inline const weft_dragonfly *weft_dragonfly_of(const weft_topology *topology)
{
    return (const weft_dragonfly *)topology->data;
}

/* The port between two routers of a group, by their places in it. */
static inline uint32_t weft_dragonfly_local_port(const weft_dragonfly *shape, uint32_t from,
                                                 uint32_t to)
{
    return shape->endpoints.value + to - (to > from);
}

/* The place in its group of the router that holds a global link, and the link's port there. */
static inline uint32_t weft_dragonfly_gateway(const weft_dragonfly *shape, uint32_t link)
{
    return weft_divide(link, shape->groups.links);
}

static inline uint32_t weft_dragonfly_global_port(const weft_dragonfly *shape, uint32_t link)
{
    return shape->first_global_port + weft_modulo(link, shape->groups.links);
}

/* The port by which the router at place `from` heads for a global link of its group. */
static inline uint32_t weft_dragonfly_port_to_link(const weft_dragonfly *shape, uint32_t from,
                                                   uint32_t link)
{
    uint32_t gateway = weft_dragonfly_gateway(shape, link);
    return gateway == from ? weft_dragonfly_global_port(shape, link)
                           : weft_dragonfly_local_port(shape, from, gateway);
}

/* The minimal next hop between two routers; of parallel global links it takes the first. */
static inline uint32_t weft_dragonfly_next_port(const weft_dragonfly *shape, weft_place from,
                                                weft_place to)
{
    if (from.group == to.group)
        return weft_dragonfly_local_port(shape, from.index, to.index);
    return weft_dragonfly_port_to_link(
        shape, from.index, weft_groups_first_link(&shape->groups, from.group, to.group));
}

#endif
