/* Multi-rooted trees: fat trees and leaf-spine networks. Level 0 is the top, and routers are
   numbered level by level. A router's ports lead down first, then up. A level's routers fall into
   pods of consecutive ids, each of which is above the same leaves. */
#ifndef WEFT_TOPOLOGY_TREE_H
#define WEFT_TOPOLOGY_TREE_H

#include "topology/topology.h"
#include <weft/divide.h>

enum { TREE_MAX_LEVELS = 30 };

typedef struct TreeShape {
    uint32_t children; /* the pods under each pod; at the leaves, endpoints */
    uint32_t lanes;    /* links from a router to each child */
    uint32_t ups;      /* links from a router to the pod above; 0 at the top */
} TreeShape;

typedef struct TreeLevel {
    TreeShape shape;
    uint32_t first;            /* its first router */
    weft_divisor pod_routers;  /* routers in a pod */
    weft_divisor child_leaves; /* leaves under a child */
} TreeLevel;

typedef struct Tree {
    uint32_t first_leaf, level_count;
    TreeLevel levels[TREE_MAX_LEVELS];
} Tree;

/* The links up from a pod must divide evenly into the lanes of the level above. */
weft_status tree_create(weft_topology *topology, const TreeShape *shapes, uint32_t level_count,
                        weft_error *error);
weft_link tree_output(const weft_topology *topology, uint32_t router, uint32_t port);
weft_attachment tree_ejection(const weft_topology *topology, uint32_t endpoint);
void tree_name_router(const weft_topology *topology, uint32_t router, char *name, size_t size);

static inline const TreeLevel *tree_level_of(const Tree *tree, uint32_t router)
{
    const TreeLevel *level = &tree->levels[tree->level_count - 1];
    while (router < level->first)
        level--;
    return level;
}

static inline uint32_t tree_down_ports(const TreeLevel *level)
{
    return level->shape.children * level->shape.lanes;
}

#endif
