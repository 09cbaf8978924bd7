#include "routing/tree/climb.h"

#include "topology/tree.h"

unsigned climb_candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    const Tree *tree = routing->topology->data;
    const TreeLevel *level = tree_level_of(tree, at->router);
    uint32_t pod = weft_divide(at->router - level->first, level->pod_routers);
    uint32_t child = weft_divide(at->target - tree->first_leaf, level->child_leaves) -
                     pod * level->shape.children;
    bool down = at->router < tree->first_leaf && child < level->shape.children;
    uint32_t first = down ? child * level->shape.lanes : tree_down_ports(level);
    uint32_t count = down ? level->shape.lanes : level->shape.ups;
    for (uint32_t i = 0; i < count; i++)
        hops[i] = (weft_hop){.port = (uint8_t)(first + i), .vc_set = WEFT_ANY_VC};
    return count;
}
