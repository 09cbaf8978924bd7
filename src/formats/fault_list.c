#include "formats/fault_list.h"

#include "core/error.h"
#include "core/text.h"
#include "formats/graph_rows.h"

static const char keywords[] = "router|link|routers|links";

static weft_status read_fault(const Table *table, Fault *fault, weft_error *error)
{
    int keyword = name_position(keywords, table->cells[0]);
    size_t first = keyword >= 0;
    fault->is_link = keyword >= 0 ? keyword % 2 : table->count > 1;
    if ((keyword < 0 && !table_is_number(table, 0)) || table->count != first + 1 + fault->is_link)
        return BAD_LINE(table->input, error,
                        "write one fault on a line, as in 'link 3 4' or 'router 7'");
    for (size_t i = first; i < table->count; i++)
        TRY(graph_label(table, i, "router", &fault->routers[i - first], error));
    return WEFT_OK;
}

/* A mistyped fault has a number in one of these places, and must not pass for a title. */
static bool is_heading(const Table *table)
{
    return !table_is_number(table, 0) && !table_is_number(table, 1);
}

static weft_status read_rows(Table *table, FaultVisitor *visit, void *user, weft_error *error)
{
    do {
        TRY(table_next(table, error));
    } while (table->count > 0 && is_heading(table));
    if (table->count == 0)
        return BAD_INPUT(error,
                         "%s: no line is a fault such as 'link 3 4' or 'router 7'; add one, or "
                         "leave --faults out",
                         input_path(table->input));
    while (table->count > 0) {
        Fault fault = {0};
        TRY(read_fault(table, &fault, error));
        weft_status status = visit(user, fault, error);
        if (status != WEFT_OK) {
            weft_error_prefix(error, "%s:%zu", input_path(table->input),
                              input_line_number(table->input));
            return status;
        }
        TRY(table_next(table, error));
    }
    return WEFT_OK;
}

weft_status fault_list_read(const char *path, FaultVisitor *visit, void *user, weft_error *error)
{
    Table table;
    weft_status status = table_open(path, &table, error);
    if (status == WEFT_OK)
        status = read_rows(&table, visit, user, error);
    table_close(&table);
    return status;
}
