/* Networks from files: an edge list, or BookSim's anynet format. */
#ifndef WEFT_FORMATS_GRAPH_H
#define WEFT_FORMATS_GRAPH_H

#include "formats/table.h"

enum { GRAPH_MAX_ROUTERS = 1 << 16, GRAPH_MAX_PORTS = 1 << 24, GRAPH_MAX_LABEL = INT32_MAX };

typedef struct GraphLink {
    uint32_t ends[2];
    uint32_t latencies[2]; /* from each end; 0 where the file gives none */
    double rate;
} GraphLink;

/* Endpoints with consecutive numbers on one router. */
typedef struct GraphHosts {
    uint32_t router, count;
    uint32_t latency;
    uint32_t order; /* they are numbered in ascending order of this */
    size_t line;
} GraphHosts;

/* Routers are numbered from 0 in the order of their labels, which are their numbers in the file.
   Links have the lower end first and are sorted by their ends; hosts are in order. */
typedef struct Graph {
    uint32_t *labels;
    GraphLink *links;
    GraphHosts *hosts;
    size_t router_count, link_count, hosts_count;
    size_t link_capacity, hosts_capacity;
} Graph;

/* Release the graph whether or not reading succeeds. */
weft_status graph_read(const char *path, Graph *graph, weft_error *error);
void graph_release(Graph *graph);

#endif
