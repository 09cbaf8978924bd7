#include "formats/matrix.h"

#include "core/array.h"
#include "core/error.h"
#include "formats/columns.h"
#include "formats/numbers.h"

#include <math.h>
#include <stdlib.h>

#define WEIGHT_NAMES "weight|rate|load|traffic|volume|bytes|flits|packets|count|value|demand"
#define LEAST_WEIGHT 1e-200 /* below this, sums would lose their precision */

typedef struct Reader {
    Table table;
    const char *path;
    uint32_t endpoints;
    Flow *flows;
    size_t count, capacity;
} Reader;

static weft_status add_flow(Reader *reader, Flow flow, weft_error *error)
{
    if (flow.weight < LEAST_WEIGHT)
        return WEFT_OK;
    if (!ARRAY_RESERVE(reader->flows, reader->capacity, reader->count + 1))
        return NO_MEMORY(error);
    reader->flows[reader->count++] = flow;
    return WEFT_OK;
}

/* The column beside source and destination, or -1 if the header has none. */
static weft_status find_weight(Table *table, int source, int destination, int *weight,
                               weft_error *error)
{
    *weight = table_require(table, WEIGHT_NAMES);
    int third = 3 - source - destination;
    if (*weight < 0 && table->count == 3 && *table->cells[0] &&
        !columns_is_remark(table, (size_t)third))
        *weight = third;
    if (*weight < 0 && table->count > 3)
        return BAD_LINE(table->input, error, "call the column that holds the traffic 'weight'");
    return WEFT_OK;
}

static weft_status read_named_columns(Reader *reader, int source, int destination,
                                      weft_error *error)
{
    Table *table = &reader->table;
    size_t width = table->count;
    int weight;
    TRY(find_weight(table, source, destination, &weight, error));
    for (;;) {
        TRY(table_next(table, error));
        if (table->count == 0)
            return WEFT_OK;
        if (table->count > width)
            return BAD_LINE(table->input, error,
                            "the row has %zu values and the header %zu names; name every column",
                            table->count, width);
        int64_t from, to, last = reader->endpoints - 1;
        double value = 1;
        TRY(table_integer(table, (size_t)source, "source", 0, last, &from, error));
        TRY(table_integer(table, (size_t)destination, "destination", 0, last, &to, error));
        if (weight >= 0)
            TRY(table_real(table, (size_t)weight, "weight", 0, 1e30, &value, error));
        TRY(add_flow(reader, (Flow){(uint32_t)from, (uint32_t)to, value}, error));
    }
}

static bool is_endpoint(const Reader *reader, double value)
{
    return value < reader->endpoints && value == floor(value);
}

/* The first row that is not source, destination and weight, or NULL. */
static const NumberRow *first_non_flow(const Reader *reader, const Numbers *numbers)
{
    for (size_t i = 0; i < numbers->row_count; i++) {
        const NumberRow *row = &numbers->rows[i];
        const double *values = numbers->values + row->start;
        if (row->count != numbers->rows[0].count || row->count < 2 || row->count > 3 ||
            !is_endpoint(reader, values[0]) || !is_endpoint(reader, values[1]))
            return row;
    }
    return NULL;
}

static weft_status add_listed(Reader *reader, const Numbers *numbers, weft_error *error)
{
    const NumberRow *wrong = first_non_flow(reader, numbers);
    if (wrong)
        return BAD_INPUT(error,
                         "%s:%zu: expected source,destination,weight with endpoints from 0 to %u, "
                         "or a matrix of %u rows and columns",
                         reader->path, wrong->line, reader->endpoints - 1, reader->endpoints);
    for (size_t i = 0; i < numbers->row_count; i++) {
        const double *values = numbers->values + numbers->rows[i].start;
        double weight = numbers->rows[i].count == 3 ? values[2] : 1;
        TRY(add_flow(reader, (Flow){(uint32_t)values[0], (uint32_t)values[1], weight}, error));
    }
    return WEFT_OK;
}

/* Whether the first row is a spare one that numbers the columns, from 0 or 1. */
static bool numbers_columns(const Reader *reader, const Numbers *numbers)
{
    if (numbers->row_count != reader->endpoints + (size_t)1 ||
        numbers->rows[0].count != reader->endpoints)
        return false;
    for (uint32_t i = 0; i < reader->endpoints; i++)
        if (numbers->values[0] > 1 || numbers->values[i] != numbers->values[0] + i)
            return false;
    return true;
}

static weft_status add_dense(Reader *reader, const Numbers *numbers, weft_error *error)
{
    uint32_t endpoints = reader->endpoints;
    const NumberRow *rows = numbers->rows + numbers_columns(reader, numbers);
    size_t count = numbers->row_count - (size_t)(rows - numbers->rows);
    bool numbered = rows[0].count == endpoints + (size_t)1 && numbers->values[rows[0].start] <= 1;
    for (uint32_t source = 0; source < count && source < endpoints; source++) {
        const double *values = numbers->values + rows[source].start;
        if (rows[source].count != endpoints + (size_t)numbered ||
            (numbered && values[0] != numbers->values[rows[0].start] + source))
            return BAD_INPUT(error,
                             "%s:%zu: the row has %zu values, and the network has %u endpoints; "
                             "give one for each, with 0 for no traffic",
                             reader->path, rows[source].line, rows[source].count, endpoints);
        for (uint32_t destination = 0; destination < endpoints; destination++)
            TRY(add_flow(reader, (Flow){source, destination, values[numbered + destination]},
                         error));
    }
    if (count != endpoints)
        return BAD_INPUT(
            error,
            "%s:%zu: the matrix has %zu rows, and the network has %u endpoints; give one for each",
            reader->path, rows[count - 1].line, count, endpoints);
    return WEFT_OK;
}

static weft_status add_numbers(Reader *reader, const Numbers *numbers, weft_error *error)
{
    if (numbers->row_count == 0)
        return WEFT_OK;
    size_t width = numbers->rows[0].count;
    bool square = width == reader->endpoints && numbers->row_count == width;
    /* In a network this small a square is a matrix; rows of flows then need their header. */
    return width > 3 || square ? add_dense(reader, numbers, error)
                               : add_listed(reader, numbers, error);
}

static weft_status read_flows(Reader *reader, weft_error *error)
{
    Table *table = &reader->table;
    TRY(table_open(reader->path, table, error));
    do {
        int source, destination;
        TRY(table_next(table, error));
        if (columns_take_header(table, &source, &destination))
            return read_named_columns(reader, source, destination, error);
    } while (numbers_is_heading(table));
    Numbers numbers = {0};
    weft_status status = numbers_read(table, "value", 0, &numbers, error);
    if (status == WEFT_OK)
        status = add_numbers(reader, &numbers, error);
    numbers_free(&numbers);
    return status;
}

weft_status matrix_read(const char *path, uint32_t endpoints, Flow **flows, size_t *count,
                        weft_error *error)
{
    Reader reader = {.path = path, .endpoints = endpoints};
    weft_status status = read_flows(&reader, error);
    table_close(&reader.table);
    if (status == WEFT_OK && reader.count == 0)
        status = BAD_INPUT(error, "%s holds no traffic; give at least one weight above 0", path);
    if (status != WEFT_OK)
        free(reader.flows);
    *flows = status == WEFT_OK ? reader.flows : NULL;
    *count = reader.count;
    return status;
}
