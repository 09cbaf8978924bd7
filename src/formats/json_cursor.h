/* Hands a JSON file to Jansson a value at a time. Jansson decodes every key and value; only the
   outer brackets are walked here. json_read cannot serve: a tree takes twenty times the file's
   size, or 40 GiB at the limit for a schedule, and has no line numbers for messages. */
#ifndef WEFT_FORMATS_JSON_CURSOR_H
#define WEFT_FORMATS_JSON_CURSOR_H

#include "formats/input.h"

#include <jansson.h>

typedef struct JsonCursor {
    Input *input;
    size_t line;        /* counts from 1 */
    weft_status status; /* of reading the file */
    weft_error *error;
    size_t next, filled, value_bytes;
    char block[4096];
} JsonCursor;

/* Close it whether or not opening succeeds. Later failures are recorded in `error` too. */
weft_status json_cursor_open(JsonCursor *cursor, const char *path, weft_error *error);
void json_cursor_close(JsonCursor *cursor);

/* Reads one whole value, which the caller releases. */
weft_status json_cursor_value(JsonCursor *cursor, json_t **value);

/* Reads a list or an object, calling back when the cursor is at each value. A failure calls the
   list or object `what`. */
weft_status json_cursor_list(JsonCursor *cursor, const char *what, weft_status (*item)(void *user),
                             void *user);
weft_status json_cursor_object(JsonCursor *cursor, const char *what,
                               weft_status (*member)(void *user, const char *key), void *user);

/* Fails unless only white space is left. */
weft_status json_cursor_finish(JsonCursor *cursor);

/* Puts the file and the current line before a message of bad input. Returns `status`. */
weft_status json_cursor_blame(const JsonCursor *cursor, weft_status status);

#endif
