/* The files that a sweep reads, known by their contents, so that its points never come from two
   versions of one. */
#ifndef WEFT_STUDY_SWEEP_INPUTS_H
#define WEFT_STUDY_SWEEP_INPUTS_H

#include "formats/result.h"

/* Adds path: digest to `inputs` for each file that a setup's options name. */
weft_status inputs_note(const weft_options *resolved, json_t *inputs, weft_error *error);

/* The path of a file that has another digest in `earlier`, or NULL. */
const char *inputs_difference(json_t *inputs, const json_t *earlier);

/* Refuses to go on if a file is no longer as it was noted. */
weft_status inputs_require_unchanged(const weft_options *resolved, const json_t *inputs,
                                     weft_error *error);

#endif
