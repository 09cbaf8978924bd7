/* Queues that a two-state MMPP feeds (Fischer and Meier-Hellstern 1993), in closed forms of our
   own that need no matrix exponential and so stay accurate under very long bursts. */
#ifndef WEFT_MODEL_QUEUES_H
#define WEFT_MODEL_QUEUES_H

#include "model/two_state.h"

enum { QUEUE_MOST_SERVERS = 32 };

/* A fixed time plus an exponential one with this mean. */
typedef struct ServiceTime {
    double fixed, exponential;
} ServiceTime;

typedef struct QueueDelay {
    double wait; /* of an arrival, before its service */
    double work; /* in the queue at a random instant */
} QueueDelay;

/* The MMPP/G/1 queue. Both delays are infinite if it is saturated. */
QueueDelay single_server_delay(TwoState source, ServiceTime service);

/* The queue that empties at the rate departures[min(j, servers) - 1] while it holds j. Fills
   busy[0 .. servers], whose last entry stands for `servers` or more, and returns the mean number
   beyond `servers`. If that is infinite, `busy` is meaningless. */
double shared_server_queue(TwoState source, size_t servers, const double *departures, double *busy);

#endif
