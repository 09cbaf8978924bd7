#include "study/sweep/prediction.h"

#include "core/error.h"
#include "core/text.h"

#include <math.h>
#include <stdlib.h>
#include <weft/model.h>

/* The simulated loads, and enough others below the model's own saturation for a smooth line. */
static weft_status choose_loads(const Plan *simulated, double saturation, Plan *loads,
                                weft_error *error)
{
    enum { STEPS = 20 };
    for (size_t i = 0; i < simulated->count; i++)
        TRY(plan_add_load(loads, simulated->points[i].load, error));
    for (int i = 1; i < STEPS && saturation > 0; i++) {
        double rest = 1 - (double)i / STEPS;
        double load = round(saturation * (1 - rest * sqrt(rest)) * 1e6) / 1e6;
        if (load > 0 && load < simulated->points[simulated->count - 1].load)
            TRY(plan_add_load(loads, load, error));
    }
    return WEFT_OK;
}

static weft_status set_loads(weft_options *options, const Plan *loads, weft_error *error)
{
    char *list = calloc(loads->count + 1, REAL_TEXT_SIZE), *end = list, number[REAL_TEXT_SIZE];
    if (!list)
        return NO_MEMORY(error);
    for (size_t i = 0; i < loads->count; i++)
        end += snprintf(end, REAL_TEXT_SIZE, "%s%s", i ? "," : "",
                        format_real(loads->points[i].load, number));
    weft_status status = weft_options_set(options, "load", list, error);
    free(list);
    return status;
}

/* Where these are left out, the model would assume its own, and not warn that the simulation had
   others. */
static weft_status state_defaults(weft_options *options, weft_error *error)
{
    TRY(weft_options_set(options, "router", weft_options_text(options, "router"), error));
    return weft_options_set(options, "injection", weft_options_text(options, "injection"), error);
}

static weft_status predict(const weft_context *context, const Plan *simulated,
                           weft_options *options, const weft_monitor *monitor, weft_result **result,
                           weft_error *error)
{
    weft_monitor warnings = {.warn = monitor ? monitor->warn : NULL,
                             .user = monitor ? monitor->user : NULL};
    TRY(state_defaults(options, error));
    if (simulated->points[0].load == OWN_LOAD)
        return weft_model(context, options, &warnings, result, error);
    weft_result *first;
    TRY(weft_model(context, options, NULL, &first, error));
    double saturation = weft_result_number(first, "saturation");
    weft_result_destroy(first);

    Plan loads = {0};
    weft_status status = choose_loads(simulated, saturation, &loads, error);
    if (status == WEFT_OK)
        status = set_loads(options, &loads, error);
    plan_destroy(&loads);
    TRY(status);
    return weft_model(context, options, &warnings, result, error);
}

weft_status prediction_add(const weft_context *context, const Curve *curve,
                           const weft_monitor *monitor, json_t *entry, weft_error *error)
{
    weft_options *options;
    weft_result *result = NULL;
    weft_error cause;
    weft_status status =
        options_at_load(curve->options, curve->plan.points[0].load, &options, &cause);
    if (status == WEFT_OK)
        status = predict(context, &curve->plan, options, monitor, &result, &cause);
    if (status == WEFT_OK && json_object_set(entry, "model", result->document) != 0)
        status = NO_MEMORY(&cause);
    weft_result_destroy(result);
    weft_options_destroy(options);
    if (status == WEFT_BAD_INPUT)
        monitor_warn(monitor, "no analytical curve for %s: %s", json_string_value(curve->label),
                     cause.message);
    else if (status != WEFT_OK)
        return weft_fail(error, status, "%s", cause.message);
    return WEFT_OK;
}
