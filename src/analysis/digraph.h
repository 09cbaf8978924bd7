/* A directed graph that is built edge by edge, and the search for a shortest cycle in it. */
#ifndef WEFT_ANALYSIS_DIGRAPH_H
#define WEFT_ANALYSIS_DIGRAPH_H

#include <weft/status.h>

typedef struct Edge {
    uint32_t from, to;
} Edge;

typedef struct Digraph {
    uint32_t nodes;
    Edge *edges; /* the owner frees them */
    size_t edge_count, edge_capacity;
} Digraph;

weft_status digraph_add(Digraph *graph, uint32_t from, uint32_t to, weft_error *error);

typedef struct Cycle {
    uint32_t *nodes; /* the caller frees them; the first is an anchor */
    size_t length;   /* 0 if there is no cycle */
    bool shortest;   /* false if the search for a shorter one ran out of time */
} Cycle;

/* Finds a shortest cycle among those that pass through a node below `anchors`. */
weft_status digraph_shortest_cycle(const Digraph *graph, uint32_t anchors, Cycle *cycle,
                                   weft_error *error);

#endif
