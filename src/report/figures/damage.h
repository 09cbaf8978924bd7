/* Checks that a result which may have been edited still has the shape that figures rely on. */
#ifndef WEFT_REPORT_FIGURES_DAMAGE_H
#define WEFT_REPORT_FIGURES_DAMAGE_H

#include "formats/result.h"

/* A failure names the field, such as "curves.0.points.3.latency.mean". */
weft_status refuse_damaged_run(const json_t *run, weft_error *error);
weft_status refuse_damaged_sweep(const json_t *sweep, weft_error *error);
weft_status refuse_damaged_model(const json_t *model, weft_error *error);

#endif
