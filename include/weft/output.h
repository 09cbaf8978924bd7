/* Files that appear whole or not at all. */
#ifndef WEFT_OUTPUT_H
#define WEFT_OUTPUT_H

#include <stdio.h>
#include <weft/status.h>

typedef struct weft_output weft_output;

/* Fails if `path` could not be written, and changes nothing. */
WEFT_API weft_status weft_output_check(const char *path, weft_error *error);

/* Starts a file that will replace `path`. A device or a pipe is written directly. */
WEFT_API weft_status weft_output_open(const char *path, weft_output **output, weft_error *error);

/* Where to write. The output owns the stream. */
WEFT_API FILE *weft_output_stream(weft_output *output);

/* Puts the file in place, or on any write error leaves `path` as it was. Frees the output. */
WEFT_API weft_status weft_output_commit(weft_output *output, weft_error *error);

/* Leaves `path` as it was and frees the output. NULL is allowed. */
WEFT_API void weft_output_abandon(weft_output *output);

#endif
