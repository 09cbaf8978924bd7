#include "formats/columns.h"

#include "core/array.h"
#include "core/error.h"

#include <string.h>

static size_t count_leading_empty_cells(const char *line)
{
    size_t marks = 0, tabs = 0;
    for (; *line == ',' || *line == ';' || *line == '\t' || *line == ' '; line++) {
        marks += *line == ',' || *line == ';';
        tabs += *line == '\t';
    }
    return tabs && !marks && !strpbrk(line, ",;") ? tabs : marks;
}

static weft_status restore_empty_cells(Table *table, size_t count, weft_error *error)
{
    if (!ARRAY_RESERVE(table->cells, table->capacity, table->count + count))
        return NO_MEMORY(error);
    char *empty = strchr(table->cells[0], '\0');
    memmove((void *)(table->cells + count), (void *)table->cells, table->count * sizeof(char *));
    for (size_t i = 0; i < count; i++)
        table->cells[i] = empty;
    table->count += count;
    return WEFT_OK;
}

weft_status columns_next(Table *table, bool *named, weft_error *error)
{
    size_t leading = 0;
    for (table->count = 0; table->count == 0;) {
        char *line;
        TRY(input_line(table->input, &line, error));
        if (!line)
            return WEFT_OK;
        leading = count_leading_empty_cells(line);
        TRY(table_split(table, line, error));
    }
    *named = *named ||
             (table_find(table, SOURCE_NAMES) >= 0 && table_find(table, DESTINATION_NAMES) >= 0);
    return *named && leading ? restore_empty_cells(table, leading, error) : WEFT_OK;
}
