/* Recursive tiling with crosses of five nodes, after Peters and Syska. */
#include "schedule/broadcast/methods.h"

bool tiling_fits(const Lattice *lattice)
{
    if (lattice->axes != 2 || lattice->ports != 4 || lattice->sides[0] != lattice->sides[1])
        return false;
    uint32_t side = lattice->sides[0];
    while (side % 5 == 0)
        side /= 5;
    return side == 1;
}

/* Every informed node sends in all four directions, `ahead` hops and then `aside` to the left. */
static bool send_crosses(const Lattice *lattice, TransferList *list, int32_t ahead, int32_t aside)
{
    size_t informed = list->count + 1;
    list->steps++;
    for (size_t i = 0; i < informed; i++)
        for (unsigned link = 0; link < 4; link++) {
            unsigned axis = link / 2;
            int32_t forward = link % 2 ? -1 : 1, left = axis == 0 ? forward : -forward;
            if (!transfers_begin(list, informed_node(list, i)) ||
                !path_walk(lattice, list, axis, forward * ahead) ||
                !path_walk(lattice, list, 1 - axis, left * aside))
                return false;
        }
    return true;
}

bool build_tiling(const Lattice *lattice, TransferList *list)
{
    for (int32_t scale = (int32_t)lattice->sides[0] / 5; scale > 0; scale /= 5)
        if (!send_crosses(lattice, list, 2 * scale, scale) ||
            !send_crosses(lattice, list, scale, 0))
            return false;
    return true;
}
