/* The geometry of the `megafly` family (Dragonfly+), for routings.

   With k half the radix, a group is k leaves and then k spines. A leaf's ports are its k endpoints
   and then the spines. A spine's ports are the leaves and then its k global links: spine i holds
   the group's links from i*k on. */
#ifndef WEFT_MEGAFLY_H
#define WEFT_MEGAFLY_H

#include <weft/groups.h>

typedef struct weft_megafly {
    weft_groups groups;
    uint32_t half; /* k */
} weft_megafly;

/* Only for a topology whose family is "megafly". */
static inline const weft_megafly *weft_megafly_of(const weft_topology *topology)
{
    return (const weft_megafly *)topology->data;
}

/* Whether a router is a leaf, and not a spine. */
static inline bool weft_megafly_is_leaf(const weft_megafly *shape, weft_place router)
{
    return router.index < shape->half;
}

/* The router that is leaf number `leaf` of the whole network. */
static inline uint32_t weft_megafly_leaf(const weft_megafly *shape, uint32_t leaf)
{
    return leaf + weft_divide(leaf, shape->groups.links) * shape->half;
}

/* The place in its group of the spine that holds a global link, which is also the port that leads
   to it from any leaf; and the link's port on that spine. */
static inline uint32_t weft_megafly_gateway(const weft_megafly *shape, uint32_t link)
{
    return shape->half + weft_divide(link, shape->groups.links);
}

static inline uint32_t weft_megafly_global_port(const weft_megafly *shape, uint32_t link)
{
    return shape->half + weft_modulo(link, shape->groups.links);
}

#endif
