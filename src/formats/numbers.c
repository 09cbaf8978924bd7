#include "formats/numbers.h"

#include "core/array.h"
#include "core/error.h"

#include <ctype.h>
#include <stdlib.h>

static bool has_label(const Table *table)
{
    return isalpha((unsigned char)table->cells[0][0]);
}

bool numbers_is_heading(const Table *table)
{
    if (table->count == 0 || table_is_number(table, 0))
        return false;
    for (size_t column = 1; column < table->count; column++)
        if (!table_is_number(table, column))
            return true;
    return table->count <= 2;
}

weft_status numbers_read(Table *table, const char *what, double least, Numbers *numbers,
                         weft_error *error)
{
    while (table->count > 0) {
        size_t first = has_label(table);
        if (!ARRAY_RESERVE(numbers->rows, numbers->row_capacity, numbers->row_count + 1) ||
            !ARRAY_RESERVE(numbers->values, numbers->value_capacity,
                           numbers->value_count + table->count))
            return NO_MEMORY(error);
        numbers->rows[numbers->row_count++] = (NumberRow){
            numbers->value_count, table->count - first, input_line_number(table->input)};
        for (size_t column = first; column < table->count; column++)
            TRY(table_real(table, column, what, least, 1e30,
                           &numbers->values[numbers->value_count++], error));
        TRY(table_next(table, error));
    }
    return WEFT_OK;
}

void numbers_free(Numbers *numbers)
{
    free(numbers->values);
    free(numbers->rows);
}
