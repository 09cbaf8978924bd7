/* Text that is written with stdio into memory. */
#ifndef WEFT_CORE_MEMORY_STREAM_H
#define WEFT_CORE_MEMORY_STREAM_H

#include <stdbool.h>
#include <stdio.h>

/* Closes a stream from open_memstream(text, ...). False if memory ran out, which glibc may show
   only by leaving no text. The caller frees the text in either case. */
static inline bool memory_stream_close(FILE *stream, char *const *text)
{
    bool written = !ferror(stream);
    return fclose(stream) == 0 && written && *text;
}

#endif
