/* A schedule's time without barriers. Links and ports are granted in the order of the transfers;
   each starts once its sender has the chunk and all that it needs is free, and holds that until it
   ends. */
#ifndef WEFT_SCHEDULE_TIMELINE_H
#define WEFT_SCHEDULE_TIMELINE_H

#include "schedule/cost.h"

#include <weft/schedule.h>

weft_status time_without_barriers(const weft_schedule *schedule, Costs costs, double *time,
                                  weft_error *error);

#endif
