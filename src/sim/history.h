/* The recent past of a tile's outputs, for routings that ask for it. A hook could keep the same,
   at several times the cost. */
#ifndef WEFT_SIM_HISTORY_H
#define WEFT_SIM_HISTORY_H

#include "sim/state.h"

static inline bool keeps_history(const weft_routing *routing)
{
    return routing->wire_history || routing->occupancy_history;
}

/* Its size in a tile of `blocks` ports; 0 if the routing asks for none. */
size_t history_bytes(const Sim *sim, size_t blocks);

/* False if memory runs out. The tile's `history` is one allocation. */
bool add_history(Tile *tile);

/* Brings it up to the tile's present cycle. */
void update_history(Tile *tile);

/* The same at the start of each cycle that is simulated, with the credits that arrive in it. */
void open_history(Tile *tile, const Bag *credits);

/* Before flits cross the switch to go on the wire in cycle `ready` or as soon after as it is free.
 */
void log_moves(Tile *tile, InputVc *const *movers, size_t count, uint64_t ready);

#endif
