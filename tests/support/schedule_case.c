#include "support/schedule_case.h"

#include <string.h>

weft_schedule *schedule_from(weft_collective collective, weft_options *options)
{
    weft_error error;
    weft_schedule *schedule;
    ASSERT_OK(weft_schedule_create(collective, options, NULL, &schedule, &error));
    weft_options_destroy(options);
    return schedule;
}

ScheduleFigures verified_figures(weft_collective collective, weft_options *options)
{
    weft_error error;
    weft_result *result;
    weft_schedule *schedule = schedule_from(collective, weft_options_clone(options));
    ASSERT_OK(weft_schedule_verify(schedule, options, &result, &error));
    REQUIRE(strcmp(weft_result_text(result, "verdict"), "valid") == 0, "%s, %.0f ports, %s: %s",
            weft_result_text(result, "topology"), weft_result_number(result, "ports"),
            weft_result_text(result, "method"), weft_result_text(result, "violation.message"));
    ScheduleFigures figures = {weft_result_number(result, "steps"),
                               weft_result_number(result, "lower_bound"),
                               weft_result_number(result, "hops"),
                               weft_result_number(result, "diameter"),
                               weft_result_number(result, "time.with_barriers"),
                               weft_result_number(result, "time.without_barriers")};
    assert_true(figures.steps >= figures.lower_bound);
    assert_true(figures.without_barriers <= figures.with_barriers);
    weft_result_destroy(result);
    weft_schedule_destroy(schedule);
    weft_options_destroy(options);
    return figures;
}

unsigned growth_bound(unsigned nodes, unsigned ports)
{
    unsigned steps = 0;
    for (uint64_t reached = 1; reached < nodes; reached *= ports + 1)
        steps++;
    return steps;
}
