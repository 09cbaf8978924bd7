/* Routes one step of a broadcast by negotiation, as PathFinder routes chips (McMurchie and Ebeling
   1995). A receiver takes the cheapest path from any sender and evicts whoever is in its way; what
   is fought over grows dearer, until the paths have made room for each other. */
#ifndef WEFT_SCHEDULE_BROADCAST_NEGOTIATION_H
#define WEFT_SCHEDULE_BROADCAST_NEGOTIATION_H

#include "schedule/broadcast/flow.h"

typedef struct Negotiation Negotiation;

/* NULL if memory runs out. */
Negotiation *negotiation_create(const Wiring *wiring);
void negotiation_destroy(Negotiation *self);

/* Starts from the paths of `draft`'s transfers from `first` up to `end`, which are one step. */
void negotiation_start(Negotiation *self, const TransferList *draft, size_t first, size_t end);

/* Whether it found every receiver a path of at most `limit` hops. It may be called again. */
bool negotiation_settle(Negotiation *self, uint32_t limit);

/* How many receivers have no path, and the hops of the longest path that there is. */
uint32_t negotiation_waiting(const Negotiation *self);
uint32_t negotiation_longest(const Negotiation *self);

/* Adds the settled paths to the list's last step. False if memory runs out. */
bool negotiation_write(const Negotiation *self, TransferList *list);

#endif
