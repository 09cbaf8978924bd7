/* Results as Jansson documents. */
#ifndef WEFT_FORMATS_RESULT_H
#define WEFT_FORMATS_RESULT_H

#include "formats/input.h"

#include <jansson.h>
#include <weft/options.h>
#include <weft/result.h>

struct weft_result {
    json_t *document;
};

/* Takes over `document`. NULL there means that building it ran out of memory. */
weft_status result_wrap(json_t *document, weft_result **result, weft_error *error);

/* json_load_callback, which also tells whether a failure was for want of memory. */
json_t *json_parse(json_load_callback_t feed, void *user, size_t flags, json_error_t *problem,
                   bool *lacked_memory);

/* Reads the rest of a file as one JSON value. */
weft_status json_read(Input *input, json_t **document, weft_error *error);
weft_status json_write(const json_t *document, FILE *stream, weft_error *error);

/* Flushes a stream and reports any earlier failure to write to it. */
weft_status stream_finish(FILE *stream, weft_error *error);

/* The value at a path such as "latency.mean", or NULL; and that value as a number, or NaN. */
json_t *json_at(const json_t *document, const char *path);
double json_number_at(const json_t *document, const char *path);

/* The text at a path, or else `fallback`. */
const char *text_or(const json_t *document, const char *path, const char *fallback);

/* A number, or null for NaN and infinity. */
json_t *json_measure(double value);

/* Users' text, with bytes that are not UTF-8 replaced. */
json_t *json_user_text(const char *text);

/* The `config` of a result: each option that one of `commands` reads and that has a value or a
   default, except those of the host. NULL if memory runs out. */
json_t *options_to_json(const weft_options *options, unsigned commands);

/* Adds the options in a `config` that was read from `path`. */
weft_status options_from_json(weft_options *options, const json_t *config, const char *path,
                              weft_error *error);

#endif
