#include "formats/table.h"

#include "core/array.h"
#include "core/error.h"
#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 64 };

weft_status table_open(const char *path, Table *table, weft_error *error)
{
    *table = (Table){0};
    return input_open(path, &table->input, error);
}

void table_close(Table *table)
{
    input_close(table->input);
    free((void *)table->fields);
    *table = (Table){0};
}

static bool is_separator(char letter)
{
    return letter == ';' || letter == '\t' || letter == ',';
}

/* Taken for a comment, such a cell would silently lose its row. */
static bool is_spreadsheet_error(const char *cell)
{
    /* In any language they are #N/A or the like, or capitals that end in ! or ?. */
    size_t length = 1 + strspn(cell + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    if (length > 3 && (cell[length] == '!' || cell[length] == '?'))
        return cell[length + 1] == '\0' || is_separator(cell[length + 1]);
    return strncmp(cell, "#N/", 3) == 0 || (length == 3 && strncmp(cell, "#NV", 3) == 0);
}

/* Cuts off any comment and returns the strongest separator outside quotes. */
static char cut_and_find_separator(char *line)
{
    bool quoted = false, semicolon = false, tab = false, comma = false;
    for (char *at = line, *next = line; *at; at++) {
        quoted ^= *at == '"';
        if (quoted)
            continue;
        if ((*at == '#' && !is_spreadsheet_error(at)) || (at[0] == '/' && at[1] == '/')) {
            *at = '\0';
            break;
        }
        /* A separator that only trails the row says nothing about it. */
        if (!is_separator(*at))
            continue;
        while (next <= at || is_separator(*next) || *next == ' ')
            next++;
        bool inner = *next && (*next != '#' || is_spreadsheet_error(next)) && *next != '/';
        semicolon |= inner && *at == ';';
        tab |= inner && *at == '\t' && at != line && at[-1] != ',';
        comma |= inner && *at == ',';
    }
    if (semicolon)
        return ';';
    if (tab)
        return '\t';
    return comma ? ',' : ' ';
}

static char *unquote(char *cell)
{
    cell = text_trim(cell);
    size_t length = strlen(cell);
    if (length < 2 || cell[0] != '"' || cell[length - 1] != '"')
        return cell;
    cell[length - 1] = '\0';
    return text_trim(cell + 1);
}

static char *end_of_cell(char *cell, const char *separators)
{
    for (bool quoted = false;
         *cell && (quoted || (*cell != separators[0] && *cell != separators[1])); cell++)
        quoted ^= *cell == '"';
    return cell;
}

/* Whether a row mixes tabs and spaces between numbers, as hand-aligned files do. */
static bool has_spaced_numbers(const char *line)
{
    for (const char *space = strchr(line + 1, ' '); space; space = strchr(space + 1, ' '))
        if (isdigit((unsigned char)space[-1]) && isdigit((unsigned char)space[strspn(space, " ")]))
            return true;
    return false;
}

static size_t count_tabs(const char *text, size_t length)
{
    size_t tabs = 0;
    for (const char *tab = strchr(text, '\t'); tab && tab < text + length;
         tab = strchr(tab + 1, '\t'))
        tabs++;
    return tabs;
}

/* Whether no required column is empty, if each tab ends a cell. */
static bool fills_required(const Table *table, const char *line)
{
    for (uint64_t required = table->required; required && line; required >>= 1) {
        const char *end = strchr(line, '\t');
        if (required & 1 && (end == line || !*line))
            return false;
        line = end ? end + 1 : NULL;
    }
    return true;
}

static weft_status add_field(Table *table, size_t *fields, char *field, weft_error *error)
{
    if (!ARRAY_RESERVE(table->fields, table->capacity, *fields + 1))
        return NO_MEMORY(error);
    table->fields[(*fields)++] = field;
    if (*field && table->count == 0)
        table->first = *fields - 1;
    if (*field)
        table->count = *fields;
    return WEFT_OK;
}

/* Fills `fields`, whose first `margin` are the empty ones that leading tabs stand for. */
static weft_status cut_fields(Table *table, char *line, size_t *margin, weft_error *error)
{
    size_t tabs = count_tabs(line, strlen(line));
    bool from_spreadsheet = tabs > 0 && tabs == table->header_tabs && fills_required(table, line);
    char *text = text_trim(line), separators[] = {cut_and_find_separator(text), '\0', '\0'};
    if (from_spreadsheet) /* which gives each row the header's tabs, and one tab ends one cell */
        separators[0] = '\t';
    bool by_tabs = separators[0] == '\t';
    size_t length = strlen(text), fields = 0;
    while (length > 0 && strchr(";\t, ", text[length - 1]))
        text[--length] = '\0';
    bool by_blanks = separators[0] == ' ' || (by_tabs && !from_spreadsheet &&
                                              (has_spaced_numbers(text) || strstr(text, "\t\t")));
    if (by_blanks)
        memcpy(separators, " \t", sizeof separators);

    table->tabs = by_tabs && !by_blanks ? tabs : 0;
    *margin = by_tabs ? count_tabs(line, (size_t)(text - line)) : 0;
    while (fields < *margin)
        TRY(add_field(table, &fields, text + length, error));
    for (char *cell = text; *cell;) {
        char *end = end_of_cell(cell, separators), *next = *end ? end + 1 : end;
        *end = '\0';
        cell = unquote(cell);
        if (*cell || !by_blanks)
            TRY(add_field(table, &fields, cell, error));
        cell = next;
    }
    return WEFT_OK;
}

static weft_status split_row(Table *table, char *line, weft_error *error)
{
    size_t margin;
    TRY(cut_fields(table, line, &margin, error));
    if (table->count == 0)
        return WEFT_OK;
    size_t dropped = table->first;
    if (table->keeps_places) /* leading tabs only indent a row that has no room for them */
        dropped = table->count > table->header_width ? margin : 0;
    table->cells = table->fields + dropped;
    table->count -= dropped;
    table->first -= dropped;
    return WEFT_OK;
}

weft_status table_next(Table *table, weft_error *error)
{
    for (table->count = 0; table->count == 0;) {
        char *line;
        TRY(input_line(table->input, &line, error));
        if (!line)
            break;
        TRY(split_row(table, line, error));
    }
    return WEFT_OK;
}

void table_take_header(Table *table)
{
    size_t dropped = (size_t)(table->cells - table->fields);
    table->cells = table->fields;
    table->count += dropped;
    table->first += dropped;
    table->keeps_places = true;
    table->header_tabs = table->tabs;
    table->header_width = table->count;
    table->required = 0;
}

int table_require(Table *table, const char *names)
{
    int column = table_find(table, names);
    if (column >= 0 && column < 64)
        table->required |= UINT64_C(1) << column;
    return column;
}

static const char *with_decimal_point(const char *cell, char number[LONGEST_NUMBER])
{
    const char *comma = strchr(cell, ',');
    if (!comma || strlen(cell) >= LONGEST_NUMBER)
        return cell;
    snprintf(number, LONGEST_NUMBER, "%.*s.%s", (int)(comma - cell), cell, comma + 1);
    return number;
}

bool table_is_number(const Table *table, size_t column)
{
    char number[LONGEST_NUMBER];
    double value;
    return column < table->count &&
           parse_real(with_decimal_point(table->cells[column], number), &value);
}

int table_find(const Table *table, const char *names)
{
    for (size_t column = 0; column < table->count; column++)
        if (*table->cells[column] && name_position(names, table->cells[column]) >= 0)
            return (int)column;
    return -1;
}

/* Whether the text reads as thousands too, as 1,234 does with ',' for `mark`. */
static bool could_be_thousands(const char *cell, char mark)
{
    size_t whole = strspn(cell, "0123456789");
    return whole >= 1 && whole <= 3 && cell[0] != '0' && cell[whole] == mark &&
           strspn(cell + whole + 1, "0123456789") == 3 && !cell[whole + 4];
}

static weft_status check_cell(const Table *table, size_t column, const char *what,
                              weft_error *error)
{
    if (column >= table->count || !*table->cells[column])
        return BAD_LINE(table->input, error, "the %s is missing", what);
    if (could_be_thousands(table->cells[column], ','))
        return BAD_LINE(table->input, error,
                        "the comma in the %s '%s' could mark decimals or thousands; write a "
                        "decimal point, or leave the comma out",
                        what, table->cells[column]);
    return WEFT_OK;
}

weft_status table_real(const Table *table, size_t column, const char *what, double least,
                       double most, double *value, weft_error *error)
{
    char number[LONGEST_NUMBER];
    TRY(check_cell(table, column, what, error));
    const char *cell = table->cells[column];
    if (!parse_real(with_decimal_point(cell, number), value))
        return BAD_LINE(table->input, error, "the %s '%.60s' is not a plain number", what, cell);
    if (*value < least || *value > most)
        return BAD_LINE(table->input, error, "the %s %.60s must be from %.15g to %.15g", what, cell,
                        least, most);
    return WEFT_OK;
}

/* The usual cell of a long trace. */
static bool read_digits(const char *cell, int64_t *value)
{
    enum { MOST_DIGITS = 18 };
    size_t length = 0;
    for (*value = 0; cell[length] >= '0' && cell[length] <= '9' && length < MOST_DIGITS; length++)
        *value = *value * 10 + (cell[length] - '0');
    return length > 0 && !cell[length];
}

weft_status table_integer(const Table *table, size_t column, const char *what, int64_t least,
                          int64_t most, int64_t *value, weft_error *error)
{
    if (column < table->count && read_digits(table->cells[column], value) && *value >= least &&
        *value <= most)
        return WEFT_OK;
    char number[LONGEST_NUMBER];
    TRY(check_cell(table, column, what, error));
    const char *cell = table->cells[column];
    if (could_be_thousands(cell, '.') || !parse_integer(with_decimal_point(cell, number), value))
        return BAD_LINE(table->input, error, "the %s '%.60s' is not a whole number in plain digits",
                        what, cell);
    if (*value < least || *value > most)
        return BAD_LINE(table->input, error, "the %s %.60s must be from %" PRId64 " to %" PRId64,
                        what, cell, least, most);
    return WEFT_OK;
}
