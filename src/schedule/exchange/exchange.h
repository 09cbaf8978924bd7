/* Total exchange in which every node runs the same program: a table of what each link carries in
   each step. A chunk's tag is its destination minus its origin. */
#ifndef WEFT_SCHEDULE_EXCHANGE_EXCHANGE_H
#define WEFT_SCHEDULE_EXCHANGE_EXCHANGE_H

#include "schedule/lattice.h"

#include <weft/schedule.h>

typedef struct ExchangeCell {
    uint32_t tag;       /* 0: the link is idle */
    uint32_t travelled; /* the sender minus the chunk's origin */
} ExchangeCell;

typedef struct Exchange {
    Lattice lattice;
    uint32_t steps;
    uint64_t sends; /* of one node */
    ExchangeCell (*cell)(const struct Exchange *exchange, uint32_t step, unsigned link);
    uint64_t *windows;   /* of the window method, a row each */
    ExchangeCell *cells; /* of a torus, by step and link */
} Exchange;

/* These fill in an exchange that has its lattice. */
weft_status exchange_by_window(Exchange *exchange, weft_error *error);
weft_status exchange_by_counter(Exchange *exchange, weft_error *error);
weft_status exchange_by_matching(Exchange *exchange, weft_error *error);

void exchange_destroy(Exchange *exchange);

/* As weft_schedule_visit. Within a step it goes link by link, so that all nodes see one order. */
bool exchange_visit(const Exchange *exchange, uint32_t node, weft_transfer_visitor visitor,
                    void *user);

#endif
