/* The forms in which a schedule is written. Each leaves write errors in the stream. */
#ifndef WEFT_REPORT_SCHEDULE_WRITERS_H
#define WEFT_REPORT_SCHEDULE_WRITERS_H

#include "schedule/schedule.h"

typedef struct ScheduleOutput {
    const weft_schedule *schedule;
    const weft_options *options;
    uint32_t node; /* or WEFT_ALL_NODES */
    FILE *stream;
} ScheduleOutput;

weft_status schedule_write_text(ScheduleOutput *output, weft_error *error);
weft_status schedule_write_json(ScheduleOutput *output, weft_error *error);
weft_status schedule_write_csv(ScheduleOutput *output, weft_error *error);
weft_status schedule_write_goal(ScheduleOutput *output, weft_error *error);
weft_status schedule_write_svg(ScheduleOutput *output, weft_error *error);

void schedule_write_numbers(const uint32_t *numbers, size_t count, char separator, FILE *stream);

#endif
