/* The engine across processes. In one process, each of these does nothing or just copies. */
#ifndef WEFT_SIM_RANKS_H
#define WEFT_SIM_RANKS_H

#include "sim/state.h"

/* The tiles of a rank run from its first up to the next rank's. */
uint32_t first_tile_of(const Sim *sim, uint32_t rank);

bool mail_create(Sim *sim);
void mail_destroy(Sim *sim);

void ranks_reduce(const Sim *sim, uint64_t *values, size_t count, weft_reduction reduction);

/* Whether `holds` is true in every process. */
bool ranks_agree(const Sim *sim, bool holds);

/* Replaces a list from malloc, whose items are whole words, by those of all processes joined.
   `complete` says whether this process could make its own. False, everywhere, if not all could. */
bool ranks_gather(const Sim *sim, void **items, size_t *count, size_t item_size, bool complete);

/* What the processes must agree on after each window. */
typedef struct WindowOutcome {
    uint64_t next_activity;
    bool failed;
} WindowOutcome;

/* Hands over the events that this window sent to other processes' tiles. */
WindowOutcome ranks_exchange(Sim *sim, WindowOutcome outcome);

#endif
