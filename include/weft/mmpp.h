/* Markov-modulated Poisson processes (MMPPs): sources whose rate follows a Markov chain.
   All rates are per cycle. */
#ifndef WEFT_MMPP_H
#define WEFT_MMPP_H

#include <weft/status.h>

#define WEFT_MMPP_MAX_STATES 256

/* Read-only once created. Each call that gives one leaves it for the caller to destroy. */
typedef struct weft_mmpp weft_mmpp;

/* `rates[i]` is the arrival rate in state i, and `switching[i * states + j]` the rate of moving
   from state i to state j; the diagonal is ignored. Some state must be reachable from all. */
WEFT_API weft_status weft_mmpp_create(size_t states, const double *rates, const double *switching,
                                      weft_mmpp **mmpp, weft_error *error);

/* Frees it. NULL is allowed. */
WEFT_API void weft_mmpp_destroy(weft_mmpp *mmpp);

/* What it was created from. States count from 0, and one past the last reads as NaN. */
WEFT_API size_t weft_mmpp_states(const weft_mmpp *mmpp);
WEFT_API double weft_mmpp_rate(const weft_mmpp *mmpp, size_t state);
WEFT_API double weft_mmpp_switching(const weft_mmpp *mmpp, size_t from, size_t to);

/* The share of time that it spends in a state. */
WEFT_API double weft_mmpp_share(const weft_mmpp *mmpp, size_t state);

/* Of the arrival rate over time. */
typedef struct weft_rate_moments {
    double mean, variance, third; /* the last two are central */
    double memory;                /* cycles: the integral of its autocorrelation */
} weft_rate_moments;

/* Those of the source in the long run. A constant rate has a memory of 0. */
WEFT_API weft_rate_moments weft_mmpp_moments(const weft_mmpp *mmpp);

/* The exact merger of two independent sources. State i of the first and state j of the second
   become state i * (the second's states) + j. */
WEFT_API weft_status weft_mmpp_superpose(const weft_mmpp *first, const weft_mmpp *second,
                                         weft_mmpp **sum, weft_error *error);

/* The exact stream of the arrivals that are each kept with a chance of `share`, from 0 to 1. */
WEFT_API weft_status weft_mmpp_split(const weft_mmpp *mmpp, double share, weft_mmpp **part,
                                     weft_error *error);

/* The two-state source, busier state first, with the same four moments (Heffes 1980). */
WEFT_API weft_status weft_mmpp_match(const weft_mmpp *mmpp, weft_mmpp **matched, weft_error *error);

/* The same for the merger of `count` independent copies, without building it. A fraction in
   `count` stands for one more copy that is split with that share. */
WEFT_API weft_status weft_mmpp_composite(const weft_mmpp *mmpp, double count, weft_mmpp **matched,
                                         weft_error *error);

/* How many of a channel's `vcs` virtual channels are busy when `mmpp` feeds it, and messages
   leave at the rate `departures[v - 1]` while v are busy. Fills `occupancy[0 .. vcs]` with the
   chance of each number, and `waiting`, unless NULL, with the mean number of messages that have
   no virtual channel yet. If the channel cannot keep up, all are busy and `waiting` is infinite.
   `vcs` is at most 1024. Takes time in proportion to vcs * states^3. */
WEFT_API weft_status weft_mmpp_occupancy(const weft_mmpp *mmpp, size_t vcs,
                                         const double *departures, double *occupancy,
                                         double *waiting, weft_error *error);

/* The two-state source, busier state first, that fits 1000 or more arrival times in any order.
   Both states have the same rate if the times are no burstier than a Poisson process's. */
WEFT_API weft_status weft_mmpp_fit(const double *times, size_t count, weft_mmpp **fitted,
                                   weft_error *error);

#endif
