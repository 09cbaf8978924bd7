#include "formats/graph_rows.h"

#include "core/array.h"
#include "core/error.h"

#include <stdlib.h>
#include <weft/topology.h>

static weft_status check_room(const Table *table, const Graph *graph, weft_error *error)
{
    if (graph->link_count + graph->hosts_count < GRAPH_MAX_PORTS)
        return WEFT_OK;
    return BAD_LINE(table->input, error, "the graph is past the limit of %d links and endpoints",
                    GRAPH_MAX_PORTS);
}

weft_status graph_add_link(const Table *table, Graph *graph, GraphLink link, weft_error *error)
{
    TRY(check_room(table, graph, error));
    if (!ARRAY_RESERVE(graph->links, graph->link_capacity, graph->link_count + 1))
        return NO_MEMORY(error);
    if (link.ends[0] > link.ends[1])
        link = (GraphLink){
            {link.ends[1], link.ends[0]}, {link.latencies[1], link.latencies[0]}, link.rate};
    graph->links[graph->link_count++] = link;
    return WEFT_OK;
}

weft_status graph_add_hosts(const Table *table, Graph *graph, GraphHosts hosts, weft_error *error)
{
    TRY(check_room(table, graph, error));
    if (!ARRAY_RESERVE(graph->hosts, graph->hosts_capacity, graph->hosts_count + 1))
        return NO_MEMORY(error);
    hosts.line = input_line_number(table->input);
    graph->hosts[graph->hosts_count++] = hosts;
    return WEFT_OK;
}

static int compare_keys(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

/* By every field, so that the order of the file's lines changes no result. */
static int compare_links(const void *left, const void *right)
{
    const GraphLink *a = left, *b = right;
    const double first[] = {a->ends[0], a->ends[1], a->latencies[0], a->latencies[1], a->rate};
    const double second[] = {b->ends[0], b->ends[1], b->latencies[0], b->latencies[1], b->rate};
    return compare_keys(first, second, COUNT_OF(first));
}

static int compare_hosts(const void *left, const void *right)
{
    const GraphHosts *a = left, *b = right;
    return compare_keys((double[]){a->order, (double)a->line},
                        (double[]){b->order, (double)b->line}, 2);
}

void graph_sort(Graph *graph)
{
    if (graph->links)
        qsort(graph->links, graph->link_count, sizeof *graph->links, compare_links);
    if (graph->hosts)
        qsort(graph->hosts, graph->hosts_count, sizeof *graph->hosts, compare_hosts);
}

weft_status graph_label(const Table *table, size_t column, const char *what, uint32_t *label,
                        weft_error *error)
{
    int64_t value;
    TRY(table_integer(table, column, what, 0, GRAPH_MAX_LABEL, &value, error));
    *label = (uint32_t)value;
    return WEFT_OK;
}

weft_status graph_latency(const Table *table, size_t column, uint32_t *latency, weft_error *error)
{
    int64_t value;
    TRY(table_integer(table, column, "latency", 1, WEFT_MAX_LATENCY, &value, error));
    *latency = (uint32_t)value;
    return WEFT_OK;
}
