/* Schedules built and verified through the public API. */
#ifndef WEFT_TESTS_SCHEDULE_CASE_H
#define WEFT_TESTS_SCHEDULE_CASE_H

#include "support/testing.h"

#include <weft/schedule.h>

typedef struct ScheduleFigures {
    double steps, lower_bound, hops, diameter, with_barriers, without_barriers;
} ScheduleFigures;

/* These take over the options. The second fails the test unless the schedule is valid. */
weft_schedule *schedule_from(weft_collective collective, weft_options *options);
ScheduleFigures verified_figures(weft_collective collective, weft_options *options);

/* The least s with (ports + 1)^s >= nodes. */
unsigned growth_bound(unsigned nodes, unsigned ports);

#endif
