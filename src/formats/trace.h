/* Reads a text trace, a row at a time: cycle, source, destination and flits, in that order or as a
 * header names them. A header may add the columns `id` and `after`. */
#ifndef WEFT_FORMATS_TRACE_H
#define WEFT_FORMATS_TRACE_H

#include "formats/table.h"

typedef enum TraceColumn {
    TRACE_TIME,
    TRACE_SOURCE,
    TRACE_DESTINATION,
    TRACE_SIZE,
    TRACE_ID,
    TRACE_AFTER,
    TRACE_COLUMNS
} TraceColumn;

typedef struct Trace {
    Table table;
    uint32_t ranks;
    int columns[TRACE_COLUMNS]; /* -1 where there is none */
    size_t width;
    bool in_nanoseconds, in_bytes;
    uint64_t rows, first_id, last_id;
    uint64_t *after;
    size_t after_capacity;
} Trace;

typedef struct TraceRow {
    double time;
    uint32_t source, destination;
    uint64_t size;
    uint64_t id;           /* they rise; without a column, the row's number from 0 */
    const uint64_t *after; /* lower ids; the list lasts until the next row is read */
    size_t after_count;
} TraceRow;

/* Close it whether or not opening succeeds. */
weft_status trace_open(const char *path, uint32_t ranks, Trace *trace, weft_error *error);
void trace_close(Trace *trace);

weft_status trace_next(Trace *trace, TraceRow *row, bool *ended, weft_error *error);

static inline bool trace_has_dependencies(const Trace *trace)
{
    return trace->columns[TRACE_AFTER] >= 0;
}

#endif
