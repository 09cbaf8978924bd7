/* What the readers of the two graph formats share. They name routers by label. */
#ifndef WEFT_FORMATS_GRAPH_ROWS_H
#define WEFT_FORMATS_GRAPH_ROWS_H

#include "formats/graph.h"

/* Where an edge list keeps its values; a header may change that. */
typedef struct EdgeColumns {
    size_t ends[2], latency, rate;
    size_t count;
} EdgeColumns;

/* Notes the columns, if this row is a header that names them. */
void edge_list_read_header(Table *table, EdgeColumns *columns);

/* Whether the row is data in that format, and not a title or a header. */
bool edge_list_starts(const Table *table, const EdgeColumns *columns);
bool anynet_starts(const Table *table);

/* These read from the current row to the end of the file, and sort what they have read. */
weft_status edge_list_read(Table *table, const EdgeColumns *columns, Graph *graph,
                           weft_error *error);
weft_status anynet_read(Table *table, Graph *graph, weft_error *error);

weft_status graph_add_link(const Table *table, Graph *graph, GraphLink link, weft_error *error);
weft_status graph_add_hosts(const Table *table, Graph *graph, GraphHosts hosts, weft_error *error);
void graph_sort(Graph *graph);

/* A cell that holds a label, and one that holds a latency. */
weft_status graph_label(const Table *table, size_t column, const char *what, uint32_t *label,
                        weft_error *error);
weft_status graph_latency(const Table *table, size_t column, uint32_t *latency, weft_error *error);

#endif
