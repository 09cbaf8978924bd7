/* The curves of a sweep: one for each combination of the options that have several values. */
#ifndef WEFT_STUDY_SWEEP_CURVES_H
#define WEFT_STUDY_SWEEP_CURVES_H

#include "study/sweep/plan.h"

#include <weft/context.h>
#include <weft/monitor.h>

typedef struct Curve {
    json_t *label, *command;
    weft_options *options; /* complete, but for the load */
    Plan plan;
} Curve;

typedef struct Curves {
    Curve *list;
    size_t count;
    json_t *config;          /* of the whole sweep */
    json_t *inputs;          /* the digest of each file that it reads, by path */
    double bytes_a_point;    /* the most that any needs */
    uint32_t useful_threads; /* within one point, on the smallest network */
} Curves;

/* Refuses whatever any curve would, before anything is simulated. Call curves_destroy whether or
   not it succeeds. */
weft_status curves_create(const weft_context *context, const weft_options *options,
                          const weft_monitor *monitor, Curves *curves, weft_error *error);
void curves_destroy(Curves *curves);

/* A copy of `options` with this load, which may be OWN_LOAD. The caller destroys it. */
weft_status options_at_load(const weft_options *options, double load, weft_options **copy,
                            weft_error *error);

#endif
