/* Puts the few things whose order matters into one that no partition can change. */
#ifndef WEFT_SIM_ORDER_H
#define WEFT_SIM_ORDER_H

#include "sim/state.h"

/* Room for `count` turns, which the caller fills. */
Turn *open_turns(Tile *tile, size_t count);

/* Opens a turn for each event of a bag, which stays as it is, and returns their number. */
size_t list_events(Tile *tile, const Bag *bag, EventKind kind);

/* Those turns, each group's together and by key. Groups go up to the tile's slot count. */
const Turn *order_turns(Tile *tile, size_t count);

/* Fills in the simulation's `mark_shift` and `mark_offsets`. */
void lay_out_marks(Sim *sim);

/* How many words of `marks` a worker needs for this tile. */
size_t mark_words(const Tile *tile);

/* Puts the VCs of each router in order of port and index. */
void order_vcs(Tile *tile, VcList *list);

#endif
