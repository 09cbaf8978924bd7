/* Pairs GOAL's sends with its receives by MPI's rules: a message takes the first posted receive
 * that fits, a receive the first message that came, and no message overtakes an earlier one between
 * the same two ranks. */
#ifndef WEFT_TRAFFIC_WORKLOADS_MATCHING_H
#define WEFT_TRAFFIC_WORKLOADS_MATCHING_H

#include "formats/goal.h"

typedef struct OperationQueue {
    uint32_t first, last;
} OperationQueue;

typedef struct RankQueues {
    OperationQueue under_way; /* its sends that their receiver has not heard of */
    OperationQueue posted, unexpected;
} RankQueues;

typedef struct MatchState {
    uint32_t next;    /* in its queue */
    uint32_t partner; /* GOAL_NONE until it is matched */
    bool announced, arrived;
} MatchState;

typedef struct Matching {
    const Goal *goal;
    RankQueues *ranks;
    MatchState *states; /* an operation */
} Matching;

/* Free it whether or not this succeeds. */
weft_status matching_start(Matching *matching, const Goal *goal, weft_error *error);
void matching_free(Matching *matching);

void matching_send(Matching *matching, uint32_t send);

/* Whether the receive's message is already there. */
bool matching_post(Matching *matching, uint32_t receive);

/* The receive that this arrival completes, or GOAL_NONE. */
uint32_t matching_arrive(Matching *matching, uint32_t send);

#endif
