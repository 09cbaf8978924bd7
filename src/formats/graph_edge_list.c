/* Lines `router router [latency [rate]]` and `endpoints ROUTER COUNT`. */
#include "core/error.h"
#include "core/text.h"
#include "formats/columns.h"
#include "formats/graph_rows.h"

#include <inttypes.h>
#include <string.h>
#include <weft/topology.h>

static const double LEAST_RATE = 0.001;

/* A column that the header does not name keeps its usual place, unless that has another use. */
static size_t column_or(const Table *header, int named, size_t usual, int other)
{
    if (named >= 0)
        return (size_t)named;
    return (size_t)other == usual || columns_is_remark(header, usual) ? SIZE_MAX : usual;
}

void edge_list_read_header(Table *table, EdgeColumns *columns)
{
    int from, to;
    bool names_ends = columns_take_header(table, &from, &to);
    int latency = table_find(table, "latency|delay|cycles");
    int rate = table_find(table, "rate|bandwidth");
    if (names_ends)
        *columns = (EdgeColumns){.ends = {(size_t)from, (size_t)to}, .count = table->count};
    else if (table->count > 4 || (latency < 2 && rate < 2))
        return;
    size_t after_ends = columns->ends[columns->ends[1] > columns->ends[0]] + 1;
    columns->latency = column_or(table, latency, after_ends, rate);
    columns->rate = column_or(table, rate, after_ends + 1, latency);
}

static bool lists_endpoints(const Table *table)
{
    return name_position("endpoints|endpoint", table->cells[table->first]) >= 0;
}

bool edge_list_starts(const Table *table, const EdgeColumns *columns)
{
    if (lists_endpoints(table))
        return table_is_number(table, table->first + 1);
    if (columns->ends[0] >= table->count)
        return false;
    /* Slips such as "O 1" or "endponts 0 2" must not pass for a title such as "Table 1". */
    const char *first = table->cells[columns->ends[0]];
    bool mistyped = strlen(first) <= 1 || strspn(first, "0123456789") > 0 ||
                    table_is_number(table, columns->ends[1] + 1);
    return table_is_number(table, columns->ends[0]) ||
           (mistyped && table_is_number(table, columns->ends[1]));
}

static weft_status read_endpoints(const Table *table, Graph *graph, weft_error *error)
{
    uint32_t router;
    int64_t count;
    size_t keyword = table->first;
    TRY(graph_label(table, keyword + 1, "router", &router, error));
    TRY(table_integer(table, keyword + 2, "number of endpoints", 0, WEFT_MAX_RADIX, &count, error));
    if (table->count > keyword + 3)
        return BAD_LINE(table->input, error,
                        "'%.60s' is one value too many; write endpoints ROUTER COUNT",
                        table->cells[keyword + 3]);
    return graph_add_hosts(table, graph, (GraphHosts){router, (uint32_t)count, 1, router, 0},
                           error);
}

/* NetworkX writes {} after an edge that has no data. */
static bool has_value(const Table *table, size_t column)
{
    return column < table->count && *table->cells[column] &&
           strcmp(table->cells[column], "{}") != 0;
}

static weft_status read_link(const Table *table, const EdgeColumns *columns, Graph *graph,
                             weft_error *error)
{
    GraphLink link = {.rate = 1};
    TRY(graph_label(table, columns->ends[0], "first router", &link.ends[0], error));
    TRY(graph_label(table, columns->ends[1], "second router", &link.ends[1], error));
    if (has_value(table, columns->latency))
        TRY(graph_latency(table, columns->latency, &link.latencies[0], error));
    link.latencies[1] = link.latencies[0];
    if (has_value(table, columns->rate))
        TRY(table_real(table, columns->rate, "rate in flits a cycle", LEAST_RATE, 1, &link.rate,
                       error));
    if (table->count > columns->count)
        return BAD_LINE(table->input, error,
                        "'%.60s' is one value too many; write router router [latency [rate]], or "
                        "name every column in the header",
                        table->cells[table->count - 1]);
    if (link.ends[0] == link.ends[1])
        return BAD_LINE(table->input, error,
                        "router %" PRIu32 " is linked to itself; remove the line", link.ends[0]);
    return graph_add_link(table, graph, link, error);
}

weft_status edge_list_read(Table *table, const EdgeColumns *columns, Graph *graph,
                           weft_error *error)
{
    while (table->count > 0) {
        TRY(lists_endpoints(table) ? read_endpoints(table, graph, error)
                                   : read_link(table, columns, graph, error));
        TRY(table_next(table, error));
    }
    graph_sort(graph);
    for (size_t i = 1; i < graph->hosts_count; i++) {
        const GraphHosts *earlier = &graph->hosts[i - 1], *hosts = &graph->hosts[i];
        if (hosts->router == earlier->router)
            return BAD_INPUT(error,
                             "%s:%zu: line %zu already gives the endpoints of router %" PRIu32
                             "; keep one of the two",
                             input_path(table->input), hosts->line, earlier->line, hosts->router);
    }
    return WEFT_OK;
}
