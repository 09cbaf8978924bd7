/* Results as Jansson documents. */
#ifndef WEFT_FORMATS_RESULT_H
#define WEFT_FORMATS_RESULT_H

#include "formats/json.h"

#include <weft/options.h>
#include <weft/result.h>

struct weft_result {
    json_t *document;
};

/* Takes over `document`. NULL there means that building it ran out of memory. */
weft_status result_wrap(json_t *document, weft_result **result, weft_error *error);

/* The `config` of a result: each option that one of `commands` reads and that has a value or a
   default, except those of the host. NULL if memory runs out. */
json_t *options_to_json(const weft_options *options, unsigned commands);

/* Adds the options in a `config` that was read from `path`. */
weft_status options_from_json(weft_options *options, const json_t *config, const char *path,
                              weft_error *error);

#endif
