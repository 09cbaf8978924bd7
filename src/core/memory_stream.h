/* Text that is written with stdio into memory. Unlike open_memstream's, these streams remember a
   write that failed, so no byte is lost unseen. */
#ifndef WEFT_CORE_MEMORY_STREAM_H
#define WEFT_CORE_MEMORY_STREAM_H

#include <stdbool.h>
#include <stdio.h>

/* A stream that leaves its text in `*text`, which the caller frees whatever happens. NULL if memory
   runs out. */
FILE *memory_stream_open(char **text);

/* False if memory ran out at any time, and the text is then not whole. */
bool memory_stream_close(FILE *stream, char *const *text);

#endif
