#include "formats/arrival_times.h"

#include "core/array.h"
#include "core/error.h"
#include "core/text.h"
#include "formats/table.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TIME_NAMES "cycle|cycles|time|times|timestamp|arrival|arrivals|arrival-time|created|t|ts"
#define UNIT_NAMES "cycle|cycles|tick|ticks|s|sec|seconds|ms|us|\u00b5s|ns|ps"
#define SUMMARY_NAMES "total|totals|sum|mean|average"
#define SOURCE_NAMES "source|src|sender"

enum { NONE = -1, LONGEST_NAME = 64, MOST_COLUMNS = 100000 };

/* Where things stand in a row. */
typedef struct Header {
    int width, time, source;
    char names[256];
} Header;

typedef struct Reader {
    Table table;
    ArrivalChoice choice;
    int position; /* of the column, if the choice is a number */
    Header header;
    int width;                 /* of the first row of data */
    char source[LONGEST_NAME]; /* whose rows are taken */
    double *times;
    size_t count, capacity;
    size_t short_whole, grouped; /* times such as 998, and such as 1.130 */
} Reader;

static int row_width(const Reader *reader)
{
    return (int)reader->table.count;
}

/* Whether a name such as "Arrival time (ns)" or "start_cycle" is that of an instant. */
static bool suggests_time(const char *name)
{
    char lower[LONGEST_NAME] = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    if (strstr(lower, "inter") || strstr(lower, "gap") || strstr(lower, "delta") ||
        strstr(lower, "latency") || strstr(lower, "service") || strstr(lower, "wait"))
        return false;
    return strstr(lower, "time") || strstr(lower, "cycle") || strstr(lower, "arriv");
}

static bool is_time_name(const char *name)
{
    return name_position(TIME_NAMES, name) >= 0;
}

/* How many cells pass a test, and the last of them. */
static int count_cells(const Table *table, bool (*passes)(const char *), int *last)
{
    int count = 0;
    for (size_t cell = 0; cell < table->count; cell++) {
        if (passes(table->cells[cell])) {
            *last = (int)cell;
            count++;
        }
    }
    return count;
}

static int find_time_cell(const Reader *reader)
{
    const Table *table = &reader->table;
    if (reader->choice.column)
        return table_find(table, reader->choice.column);
    int cell = table_find(table, "cycle"); /* as in weft's own logs and traces */
    if (cell != NONE)
        return cell;
    int found = count_cells(table, is_time_name, &cell);
    if (found == 0)
        found = count_cells(table, suggests_time, &cell);
    return found == 1 ? cell : NONE;
}

static bool is_under_header(const Reader *reader)
{
    return reader->header.time != NONE && row_width(reader) == reader->header.width;
}

/* Whether the time's cell is a unit, in brackets or not, or a rule of dashes. */
static bool gives_units(const Reader *reader)
{
    size_t cell = (size_t)reader->header.time;
    if (!is_under_header(reader) || cell >= reader->table.count)
        return false;
    char unit[LONGEST_NAME];
    const char *text = reader->table.cells[cell];
    text += strspn(text, "([-=");
    snprintf(unit, sizeof unit, "%.*s", (int)strcspn(text, ")]"), text);
    return *unit ? name_position(UNIT_NAMES, unit) >= 0 : *reader->table.cells[cell] != '\0';
}

/* The last row before the data is the header, unless it only gives that row's units. */
static void take_header(Reader *reader)
{
    Table *table = &reader->table;
    if (gives_units(reader))
        return;
    if (reader->position == NONE && find_time_cell(reader) != NONE)
        table_take_header(table);
    reader->header = (Header){.width = row_width(reader),
                              .time = find_time_cell(reader),
                              .source = table_require(table, SOURCE_NAMES)};
    if (reader->header.time != NONE)
        table_require(table, table->cells[reader->header.time]);
    for (size_t cell = table->first; cell < table->count; cell++)
        text_append(reader->header.names, sizeof reader->header.names,
                    cell > table->first ? ", %s" : "%s", table->cells[cell]);
}

/* A number, or a spreadsheet's error such as #N/A in the place of one. */
static bool holds_value(const Table *table, size_t cell)
{
    return table_is_number(table, cell) || (cell < table->count && table->cells[cell][0] == '#' &&
                                            isupper((unsigned char)table->cells[cell][1]));
}

/* A title may hold a number too, as "Run 3" does, but it does not fit under the row before it. */
static bool row_is_data(const Reader *reader)
{
    const Table *table = &reader->table;
    size_t numbers = 0;
    for (size_t cell = 0; cell < table->count; cell++)
        numbers += holds_value(table, cell);
    if (numbers == table->count - table->first)
        return true;
    if (reader->position != NONE)
        return holds_value(table, (size_t)reader->position);
    if (is_under_header(reader)) /* even if its time is damaged, which must not pass unseen */
        return numbers > 0 || (!gives_units(reader) && find_time_cell(reader) == NONE);
    if (reader->header.time != NONE && row_width(reader) < reader->header.width)
        return holds_value(table, (size_t)reader->header.time);
    return numbers > 0 && row_width(reader) == reader->header.width;
}

static weft_status refuse_columns(const Reader *reader, weft_error *error)
{
    const Input *input = reader->table.input;
    const Header *header = &reader->header;
    if (reader->choice.column && header->width > 0)
        return BAD_LINE(input, error, "no column is named '%.60s'; give --column one of: %s",
                        reader->choice.column, header->names);
    if (header->width == reader->width)
        return BAD_LINE(input, error, "say with --column which of these holds the times: %s",
                        header->names);
    return BAD_LINE(input, error,
                    "the row has %d columns and no header names them all; choose the times with "
                    "--column 1 to %d%s",
                    reader->width, reader->width,
                    reader->width == 2 ? ", or write decimal commas as points" : "");
}

/* Settles the columns at the first row of data. */
static weft_status choose_columns(Reader *reader, weft_error *error)
{
    Header *header = &reader->header;
    reader->width = row_width(reader);
    bool named = header->width >= reader->width && header->time != NONE;
    if (header->width < reader->width || reader->width == 1)
        header->source = NONE;
    if (reader->position != NONE)
        header->time = reader->position;
    else if (reader->width == 1 && (named || !reader->choice.column))
        header->time = 0;
    else if (reader->table.count == reader->table.first + 1 && !named && !reader->choice.column)
        header->time = (int)reader->table.first;
    else if (!named)
        return refuse_columns(reader, error);

    const char *source = reader->choice.source;
    if (source && names_equal(source, "all"))
        header->source = NONE;
    else if (source && header->source == NONE)
        return BAD_LINE(reader->table.input, error,
                        "--source needs a header with a column named source");
    snprintf(reader->source, sizeof reader->source, "%s", source ? source : "");
    return WEFT_OK;
}

static weft_status is_chosen_source(Reader *reader, bool *chosen, weft_error *error)
{
    const Table *table = &reader->table;
    size_t cell = (size_t)reader->header.source;
    if (cell >= table->count || !*table->cells[cell])
        return BAD_LINE(table->input, error, "the source is missing");
    const char *source = table->cells[cell];
    if (!*reader->source)
        snprintf(reader->source, sizeof reader->source, "%s", source);
    double number, wanted;
    *chosen =
        strncmp(source, reader->source, sizeof reader->source - 1) == 0 ||
        (parse_real(source, &number) && parse_real(reader->source, &wanted) && number == wanted);
    if (*chosen || reader->choice.source)
        return WEFT_OK;
    return BAD_LINE(table->input, error,
                    "the file has several sources, and an MMPP describes one; choose it with "
                    "--source %s, or merge them with --source all",
                    reader->source);
}

static weft_status take_time(Reader *reader, weft_error *error)
{
    size_t cell = (size_t)reader->header.time;
    if (!ARRAY_RESERVE(reader->times, reader->capacity, reader->count + 1))
        return NO_MEMORY(error);
    TRY(table_real(&reader->table, cell, "arrival time", -DBL_MAX, DBL_MAX,
                   &reader->times[reader->count++], error));
    const char *text = reader->table.cells[cell];
    size_t whole = strspn(text, "0123456789");
    reader->short_whole += whole <= 3 && !text[whole] && text[0] != '0';
    reader->grouped += whole <= 3 && text[whole] == '.' && strlen(text) == whole + 4;
    return WEFT_OK;
}

static weft_status take_row(Reader *reader, weft_error *error)
{
    const Table *table = &reader->table;
    if (reader->width == 1 && row_width(reader) > 1)
        return BAD_LINE(table->input, error,
                        "the row has %d columns and the first had one; give one time a line, with "
                        "a point for decimals and nothing between thousands",
                        row_width(reader));
    if (name_position(SUMMARY_NAMES, table->cells[table->first]) >= 0)
        return BAD_LINE(table->input, error, "the row '%s' is not an arrival; delete it",
                        table->cells[table->first]);
    bool chosen = true;
    if (reader->header.source != NONE)
        TRY(is_chosen_source(reader, &chosen, error));
    return chosen ? take_time(reader, error) : WEFT_OK;
}

static weft_status read_rows(Reader *reader, weft_error *error)
{
    const char *path = input_path(reader->table.input);
    reader->table.keeps_places = true; /* --column may count cells that no header names */
    TRY(table_next(&reader->table, error));
    while (reader->table.count > 0 && !row_is_data(reader)) {
        take_header(reader);
        TRY(table_next(&reader->table, error));
    }
    if (reader->table.count == 0)
        return BAD_INPUT(error, "%s holds no arrival times; give them as plain numbers, one a line",
                         path);
    TRY(choose_columns(reader, error));
    while (reader->table.count > 0) {
        TRY(take_row(reader, error));
        TRY(table_next(&reader->table, error));
    }
    if (reader->count == 0)
        return BAD_INPUT(error, "%s has no row whose source is %s", path, reader->source);
    /* Decimals would either all be there or sometimes be fewer than three. */
    if (reader->short_whole && reader->grouped &&
        reader->short_whole + reader->grouped + 1 >= reader->count)
        return BAD_INPUT(
            error, "%s: the points in the times seem to separate thousands; leave them out", path);
    return WEFT_OK;
}

weft_status arrival_times_read(const char *path, ArrivalChoice choice, double **times,
                               size_t *count, weft_error *error)
{
    Reader reader = {.choice = choice, .position = NONE, .header = {.time = NONE, .source = NONE}};
    int64_t position;
    *times = NULL;
    *count = 0;
    if (choice.column && parse_integer(choice.column, &position)) {
        if (position < 1 || position > MOST_COLUMNS)
            return BAD_INPUT(error, "--column: give a name, or a position that counts from 1");
        reader.position = (int)position - 1;
    }
    weft_status status = table_open(path, &reader.table, error);
    if (status == WEFT_OK)
        status = read_rows(&reader, error);
    table_close(&reader.table);
    if (status != WEFT_OK) {
        free(reader.times);
        return status;
    }
    *times = reader.times;
    *count = reader.count;
    return WEFT_OK;
}
