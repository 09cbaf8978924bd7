#include "formats/trace.h"

#include "core/array.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/columns.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST INT64_C(1000000000000000)

static const char nanosecond_names[] = "ns|time-ns|time (ns)|nanoseconds";
static const char byte_names[] = "bytes|size-bytes|size (bytes)";
static const char cycle_names[] = "cycle|cycles|time|timestamp|created|clock|tick|t|time (cycles)";
static const char flit_names[] = "flits|size|length|len|flit|packet-size|size (flits)";

/* Notes the columns, if this row is a header that names them. */
static weft_status read_header(Trace *trace, weft_error *error)
{
    Table *table = &trace->table;
    int *columns = trace->columns;
    if (!columns_take_header(table, &columns[TRACE_SOURCE], &columns[TRACE_DESTINATION]))
        return WEFT_OK;
    trace->in_nanoseconds = table_find(table, cycle_names) < 0;
    trace->in_bytes = table_find(table, flit_names) < 0;
    columns[TRACE_TIME] =
        table_require(table, trace->in_nanoseconds ? nanosecond_names : cycle_names);
    columns[TRACE_SIZE] = table_require(table, trace->in_bytes ? byte_names : flit_names);
    columns[TRACE_ID] = table_find(table, "id|packet|packet-id");
    columns[TRACE_AFTER] = table_find(table, "after|deps|depends|depends-on|dependencies|requires");
    if (columns[TRACE_TIME] < 0 || columns[TRACE_SIZE] < 0)
        return BAD_LINE(table->input, error, "the header has no column called %s",
                        columns[TRACE_TIME] < 0 ? "'cycle' or 'ns'" : "'flits' or 'bytes'");
    trace->width = table->count;
    return WEFT_OK;
}

/* A title may hold a number or two, and a row of data may have a slip in its first cell. */
static bool is_data(const Table *table)
{
    size_t numbers = 0;
    for (size_t column = 1; column < table->count; column++)
        numbers += table_is_number(table, column);
    return table_is_number(table, 0) ? numbers > 0 || table->count == 1 : numbers >= 3;
}

weft_status trace_open(const char *path, uint32_t ranks, Trace *trace, weft_error *error)
{
    *trace = (Trace){.ranks = ranks, .columns = {0, 1, 2, 3, -1, -1}, .width = 4};
    Table *table = &trace->table;
    TRY(table_open(path, table, error));
    for (bool titles = true; titles;) {
        TRY(table_next(table, error));
        if (table->count == 0)
            return BAD_INPUT(
                error, "%s holds no packet; give rows of cycle,source,destination,flits", path);
        if (!table->keeps_places)
            TRY(read_header(trace, error));
        titles = !is_data(table);
    }
    return WEFT_OK;
}

void trace_close(Trace *trace)
{
    table_close(&trace->table);
    free(trace->after);
}

static weft_status read_integer(const Trace *trace, TraceColumn column, const char *what,
                                int64_t least, int64_t most, int64_t *value, weft_error *error)
{
    return table_integer(&trace->table, (size_t)trace->columns[column], what, least, most, value,
                         error);
}

static weft_status read_packet(const Trace *trace, TraceRow *row, weft_error *error)
{
    int64_t cycle, source, destination, size;
    if (trace->in_nanoseconds) {
        TRY(table_real(&trace->table, (size_t)trace->columns[TRACE_TIME], "time", 0, 1e30,
                       &row->time, error));
    } else {
        TRY(read_integer(trace, TRACE_TIME, "cycle", 0, INT64_MAX, &cycle, error));
        row->time = (double)cycle;
    }
    TRY(read_integer(trace, TRACE_SOURCE, "source", 0, trace->ranks - 1, &source, error));
    TRY(read_integer(trace, TRACE_DESTINATION, "destination", 0, trace->ranks - 1, &destination,
                     error));
    TRY(read_integer(trace, TRACE_SIZE, trace->in_bytes ? "size in bytes" : "size in flits",
                     !trace->in_bytes, LARGEST, &size, error));
    row->source = (uint32_t)source;
    row->destination = (uint32_t)destination;
    row->size = (uint64_t)size;
    return WEFT_OK;
}

static weft_status read_id(Trace *trace, TraceRow *row, weft_error *error)
{
    int64_t id = (int64_t)trace->rows;
    if (trace->columns[TRACE_ID] >= 0)
        TRY(read_integer(trace, TRACE_ID, "id", 0, INT64_MAX, &id, error));
    row->id = (uint64_t)id;
    if (trace->rows == 0)
        trace->first_id = row->id;
    else if (row->id <= trace->last_id)
        return BAD_LINE(trace->table.input, error,
                        "id %" PRId64 " follows id %" PRIu64 "; ids must rise from row to row", id,
                        trace->last_id);
    return WEFT_OK;
}

static weft_status read_awaited(Trace *trace, TraceRow *row, char *cell, weft_error *error)
{
    static const char separators[] = " +|,;";
    char *rest;
    for (char *word = strtok_r(cell, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest)) {
        int64_t id;
        if (strcmp(word, "-") == 0)
            continue;
        if (!parse_integer(word, &id) || id < 0)
            return BAD_LINE(trace->table.input, error,
                            "'%.60s' is not an id; list those to wait for as in 3+7", word);
        if (trace->rows == 0 || (uint64_t)id > trace->last_id || (uint64_t)id < trace->first_id)
            return BAD_LINE(
                trace->table.input, error,
                "packet %" PRIu64 " waits for %" PRId64
                ", which is not in an earlier row; only that rules out a dependency cycle",
                row->id, id);
        if (!ARRAY_RESERVE(trace->after, trace->after_capacity, row->after_count + 1))
            return NO_MEMORY(error);
        trace->after[row->after_count++] = (uint64_t)id;
    }
    return WEFT_OK;
}

/* If `after` is the last column, its list may run on into further cells. */
static weft_status read_dependencies(Trace *trace, TraceRow *row, size_t end, weft_error *error)
{
    TRY(read_id(trace, row, error));
    for (size_t column = (size_t)trace->columns[TRACE_AFTER];
         column < end && column < trace->table.count; column++)
        TRY(read_awaited(trace, row, trace->table.cells[column], error));
    row->after = trace->after;
    trace->last_id = row->id;
    return WEFT_OK;
}

weft_status trace_next(Trace *trace, TraceRow *row, bool *ended, weft_error *error)
{
    Table *table = &trace->table;
    if (trace->rows > 0)
        TRY(table_next(table, error));
    *row = (TraceRow){0};
    *ended = table->count == 0;
    if (*ended)
        return WEFT_OK;
    size_t end_of_after = (size_t)trace->columns[TRACE_AFTER] + 1;
    if (end_of_after == trace->width)
        end_of_after = table->count;
    else if (table->count > trace->width)
        return BAD_LINE(table->input, error,
                        "the row has %zu values, not %zu; name every column in a header such as "
                        "cycle,source,destination,flits,id,after",
                        table->count, trace->width);
    TRY(read_packet(trace, row, error));
    if (trace_has_dependencies(trace))
        TRY(read_dependencies(trace, row, end_of_after, error));
    trace->rows++;
    return WEFT_OK;
}
