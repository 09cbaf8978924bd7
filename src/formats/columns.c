#include "formats/columns.h"

#include "core/text.h"

static const char source_names[] = "source|src|from|sender|source id|src id|source node";
static const char destination_names[] =
    "destination|dst|dest|to|receiver|target|destination id|dst id|dest id|destination node";

bool columns_take_header(Table *table, int *source, int *destination)
{
    if (table_find(table, source_names) < 0 || table_find(table, destination_names) < 0)
        return false;
    table_take_header(table);
    *source = table_require(table, source_names);
    *destination = table_require(table, destination_names);
    return true;
}

bool columns_is_remark(const Table *table, size_t column)
{
    static const char names[] =
        "id|index|name|label|note|notes|comment|comments|remark|remarks|description";
    return column < table->count && name_position(names, table->cells[column]) >= 0;
}
