#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): fopencookie is not in POSIX */
#include "core/memory_stream.h"

#include "core/array.h"

#include <stdlib.h>
#include <string.h>

typedef struct Sink {
    char **text;
    size_t length, capacity;
} Sink;

static ssize_t append(void *cookie, const char *bytes, size_t count)
{
    Sink *sink = cookie;
    if (!ARRAY_RESERVE(*sink->text, sink->capacity, sink->length + count))
        return 0;
    memcpy(*sink->text + sink->length, bytes, count);
    sink->length += count;
    return (ssize_t)count;
}

static int release(void *cookie)
{
    free(cookie);
    return 0;
}

FILE *memory_stream_open(char **text)
{
    *text = NULL;
    Sink *sink = malloc(sizeof *sink);
    if (!sink)
        return NULL;
    *sink = (Sink){.text = text};
    FILE *stream =
        fopencookie(sink, "w", (cookie_io_functions_t){.write = append, .close = release});
    if (!stream)
        free(sink);
    return stream;
}

bool memory_stream_close(FILE *stream, char *const *text)
{
    bool written = fputc('\0', stream) != EOF && !ferror(stream);
    return fclose(stream) == 0 && written && *text;
}
