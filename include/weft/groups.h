/* How the groups of a dragonfly or a Megafly are joined.

   A group's global links are numbered from 0 and dealt out in rounds of one to each other group,
   in the order that the wiring gives. Links too few for another round go to the groups at distance
   +1, -1, +2, -2, ... on the ring of groups, and an odd one to the group opposite. */
#ifndef WEFT_GROUPS_H
#define WEFT_GROUPS_H

#include <weft/divide.h>
#include <weft/topology.h>

#define WEFT_NO_GROUP UINT32_MAX

/* Where link j of a round leads from group i. */
typedef enum weft_wiring {
    WEFT_ABSOLUTE_WIRING, /* j if j < i, else j + 1 */
    WEFT_RELATIVE_WIRING, /* i + j + 1, modulo the groups */
    WEFT_PALM_TREE_WIRING /* i - j - 1, likewise */
} weft_wiring;

typedef struct weft_groups {
    uint32_t count;
    weft_wiring wiring;
    uint32_t rounds, spare; /* a group has rounds * (count - 1) + spare links */
    weft_divisor routers;   /* in a group */
    weft_divisor links;     /* global links on a router that has any */
} weft_groups;

/* A router by its group and its place in it, or a global link likewise. */
typedef struct weft_place {
    uint32_t group, index;
} weft_place;

/* A router's place, from its id. */
static inline weft_place weft_place_of(const weft_groups *groups, uint32_t router)
{
    uint32_t group = weft_divide(router, groups->routers);
    weft_place place = {group, router - group * groups->routers.value};
    return place;
}

/* The steps from one group up to another on the ring of groups. */
static inline uint32_t weft_groups_ahead(const weft_groups *groups, uint32_t from, uint32_t to)
{
    return to - from + (to < from ? groups->count : 0);
}

/* The group that shares an odd spare link with `group`. With an odd count the last has none. */
static inline uint32_t weft_groups_opposite(const weft_groups *groups, uint32_t group)
{
    uint32_t half = groups->count / 2;
    return group < half ? group + half : group < 2 * half ? group - half : WEFT_NO_GROUP;
}

/* The first link from one group to another. */
static inline uint32_t weft_groups_first_link(const weft_groups *groups, uint32_t from, uint32_t to)
{
    if (groups->wiring == WEFT_ABSOLUTE_WIRING)
        return to - (to > from);
    if (groups->wiring == WEFT_RELATIVE_WIRING)
        return weft_groups_ahead(groups, from, to) - 1;
    return weft_groups_ahead(groups, to, from) - 1;
}

/* The place of that pair's link among the spare ones, or `spare` if it has none. */
static inline uint32_t weft_groups_spare_link(const weft_groups *groups, uint32_t from, uint32_t to)
{
    uint32_t ahead = weft_groups_ahead(groups, from, to), behind = groups->count - ahead;
    if (2 * ahead <= groups->spare)
        return 2 * ahead - 2;
    if (2 * behind <= groups->spare)
        return 2 * behind - 1;
    return groups->spare - (groups->spare % 2 && weft_groups_opposite(groups, from) == to);
}

/* How many links join two groups. */
static inline uint32_t weft_groups_copies(const weft_groups *groups, uint32_t from, uint32_t to)
{
    return groups->rounds + (weft_groups_spare_link(groups, from, to) < groups->spare);
}

/* One of those links. The same `copy` names its other end when the groups are swapped. */
static inline uint32_t weft_groups_link(const weft_groups *groups, uint32_t from, uint32_t to,
                                        uint32_t copy)
{
    return copy * (groups->count - 1) + (copy < groups->rounds
                                             ? weft_groups_first_link(groups, from, to)
                                             : weft_groups_spare_link(groups, from, to));
}

#endif
