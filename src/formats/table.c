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
    free((void *)table->cells);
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

weft_status table_split(Table *table, char *line, weft_error *error)
{
    line = text_trim(line);
    char separators[] = {cut_and_find_separator(line), '\0', '\0'};
    size_t length = strlen(line);
    while (length > 0 && strchr(";\t, ", line[length - 1]))
        line[--length] = '\0';
    bool by_blanks = separators[0] == ' ' ||
                     (separators[0] == '\t' && (has_spaced_numbers(line) || strstr(line, "\t\t")));
    if (by_blanks)
        memcpy(separators, " \t", sizeof separators);

    size_t filled = 0;
    table->count = 0;
    for (char *cell = line; *cell;) {
        char *end = end_of_cell(cell, separators), *next = *end ? end + 1 : end;
        *end = '\0';
        cell = unquote(cell);
        if (*cell || (filled > 0 && !by_blanks)) {
            if (!ARRAY_RESERVE(table->cells, table->capacity, filled + 1))
                return NO_MEMORY(error);
            table->cells[filled++] = cell;
        }
        if (*cell)
            table->count = filled;
        cell = next;
    }
    return WEFT_OK;
}

weft_status table_next(Table *table, weft_error *error)
{
    for (table->count = 0; table->count == 0;) {
        char *line;
        TRY(input_line(table->input, &line, error));
        if (!line)
            break;
        TRY(table_split(table, line, error));
    }
    return WEFT_OK;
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
