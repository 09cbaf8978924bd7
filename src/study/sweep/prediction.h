/* The analytical curve beside a simulated one. */
#ifndef WEFT_STUDY_SWEEP_PREDICTION_H
#define WEFT_STUDY_SWEEP_PREDICTION_H

#include "study/sweep/curves.h"

/* Adds `model` to a curve's entry, or warns why the model does not apply. */
weft_status prediction_add(const weft_context *context, const Curve *curve,
                           const weft_monitor *monitor, json_t *entry, weft_error *error);

#endif
