/* DGB's data in the routing, in each router and in each packet. */
#ifndef WEFT_ROUTING_HIGH_RADIX_DGB_STATE_H
#define WEFT_ROUTING_HIGH_RADIX_DGB_STATE_H

#include "dgb_learning.h"
#include "port_watch.h"
#include "sparse_table.h"

typedef enum Feedback { FEEDBACK_ACK, FEEDBACK_PIGGYBACK, FEEDBACK_IDEAL } Feedback;

typedef struct Dgb {
    Watch watch;
    DgbRules rules;
    Feedback feedback;
    TableShape records;   /* by destination: its MinimalRecord, then a DetourRecord a port */
    uint32_t record_keys; /* for each destination */
    bool bias_by_port, times_tails;

    /* For piggybacked feedback. */
    TableShape mailboxes;
    uint32_t carried_reports, carried_links;
} Dgb;

typedef struct DgbRouter {
    SparseTable records;
} DgbRouter;

/* The two paths of a decision, as indices. */
enum { BY_MINIMAL, BY_DETOUR };

/* What a packet carries from its source router's decision. */
typedef struct Trip {
    uint32_t source, destination; /* routers */
    uint32_t other_target;        /* where the path not taken would head first */
    uint32_t due;                 /* when it would be measured in an empty network */
    uint32_t known_wait;          /* the net queues that it met in the source's group */
    uint32_t return_time;         /* of an ack */
    uint32_t second_due;          /* when it would be routed at the second router */
    Outlook outlooks[2];
    Residual other_residual;
    uint8_t taken, detour_port, sub_path;
    bool learns, shares_port;
} Trip;

static inline MinimalRecord *minimal_record(const Dgb *self, weft_router *router,
                                            uint32_t destination)
{
    DgbRouter *state = router->data;
    return table_record(router, &state->records, self->records,
                        (uint64_t)destination * self->record_keys);
}

static inline DetourRecord *detour_record(const Dgb *self, weft_router *router,
                                          uint32_t destination, uint32_t port)
{
    DgbRouter *state = router->data;
    uint32_t slot = self->bias_by_port ? port - self->watch.network.endpoints : 0;
    return table_record(router, &state->records, self->records,
                        (uint64_t)destination * self->record_keys + 1 + slot);
}

/* Port 0 leads to an endpoint, so in reports it can stand for the minimal path. */
enum { MINIMAL_REPORT = 0 };

static inline void accept_report(const Dgb *self, weft_router *router, uint32_t destination,
                                 uint32_t port, Residual residual)
{
    if (port == MINIMAL_REPORT) {
        MinimalRecord *record = minimal_record(self, router, destination);
        if (record)
            record->residual = residual;
    } else {
        DetourRecord *record = detour_record(self, router, destination, port);
        if (record)
            record->residual = residual;
    }
}

#endif
