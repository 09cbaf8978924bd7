/* A schedule's header and figures as JSON objects. */
#ifndef WEFT_SCHEDULE_SUMMARY_H
#define WEFT_SCHEDULE_SUMMARY_H

#include <jansson.h>
#include <weft/schedule.h>

/* The keys of weft-schedule/1 but for the steps, under this format's name. NULL if memory runs
   out. */
json_t *schedule_header_json(const weft_schedule *schedule, const char *format);

/* Adds steps, hops, times and the like to an object, which may be NULL for want of memory. */
weft_status schedule_add_figures(const weft_schedule *schedule, const weft_options *options,
                                 json_t *object, weft_error *error);

#endif
