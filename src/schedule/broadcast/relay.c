/* Passes the message between neighbours, both ways round each axis in turn. It suits
   store-and-forward switching, and with two ports its steps equal the diameter. */
#include "schedule/broadcast/methods.h"

/* The first `informed` nodes lie at 0 on the axis; their copies at `from` send one hop on. */
static bool advance_front(const Lattice *lattice, TransferList *list, size_t informed,
                          unsigned axis, uint32_t from, int32_t hop)
{
    for (size_t i = 0; i < informed; i++)
        if (!transfers_begin(list, informed_node(list, i) + from * lattice->strides[axis]) ||
            !path_walk(lattice, list, axis, hop))
            return false;
    return true;
}

bool build_relay(const Lattice *lattice, TransferList *list)
{
    for (unsigned axis = 0; axis < lattice->axes; axis++) {
        size_t informed = list->count + 1;
        uint32_t side = lattice->sides[axis];
        for (uint32_t above = 0, below = 0; above + below + 1 < side;) {
            bool has_port = lattice->ports > 1 || above > 0;
            list->steps++;
            if (!advance_front(lattice, list, informed, axis, above++, 1))
                return false;
            if (has_port && above + below + 1 < side &&
                !advance_front(lattice, list, informed, axis, (side - below++) % side, -1))
                return false;
        }
    }
    return true;
}
