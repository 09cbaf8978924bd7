#include "analysis/digraph.h"

#include "core/array.h"
#include "core/error.h"

#include <stdlib.h>

#define NONE UINT32_MAX

enum {
    MOST_EDGES = 1 << 28,
    SEARCH_BUDGET = 1 << 29 /* edges followed in looking for a shorter cycle: a few seconds */
};

weft_status digraph_add(Digraph *graph, uint32_t from, uint32_t to, weft_error *error)
{
    if (graph->edge_count == MOST_EDGES)
        return BAD_INPUT(error,
                         "the proof is past its limit of %d dependencies; check a smaller "
                         "network of the same family",
                         MOST_EDGES);
    if (!ARRAY_RESERVE(graph->edges, graph->edge_capacity, graph->edge_count + 1))
        return NO_MEMORY(error);
    graph->edges[graph->edge_count++] = (Edge){from, to};
    return WEFT_OK;
}

/* The graph by rows, and working space with an entry a node. */
typedef struct Search {
    uint32_t nodes;
    uint32_t *first, *heads; /* node n leads to heads[first[n]] .. heads[first[n + 1] - 1] */
    uint32_t *component;     /* one member of its strongly connected component */
    uint32_t *parent;
    uint32_t *order, *low, *cursor; /* Tarjan's */
    uint32_t *waiting;              /* his stack, and later the queue of the breadth-first search */
    uint32_t visited, waiting_count;
    uint64_t edges_followed;
} Search;

static void sort_edges(const Digraph *graph, Search *search)
{
    for (size_t i = 0; i < graph->edge_count; i++)
        search->first[graph->edges[i].from]++;
    for (uint32_t node = 0; node < graph->nodes; node++)
        search->first[node + 1] += search->first[node];
    for (size_t i = graph->edge_count; i-- > 0;)
        search->heads[--search->first[graph->edges[i].from]] = graph->edges[i].to;
}

static void open_node(Search *search, uint32_t node, uint32_t parent)
{
    search->order[node] = search->low[node] = ++search->visited;
    search->cursor[node] = search->first[node];
    search->parent[node] = parent;
    search->component[node] = NONE;
    search->waiting[search->waiting_count++] = node;
}

static void close_node(Search *search, uint32_t node)
{
    uint32_t parent = search->parent[node];
    if (search->low[node] == search->order[node])
        while (search->component[node] == NONE)
            search->component[search->waiting[--search->waiting_count]] = node;
    else if (search->low[node] < search->low[parent])
        search->low[parent] = search->low[node];
    search->parent[node] = NONE;
}

/* Tarjan's algorithm, with parent links in place of recursion. */
static void find_components_from(Search *search, uint32_t root)
{
    open_node(search, root, NONE);
    for (uint32_t node = root; node != NONE;) {
        if (search->cursor[node] == search->first[node + 1]) {
            uint32_t parent = search->parent[node];
            close_node(search, node);
            node = parent;
            continue;
        }
        uint32_t next = search->heads[search->cursor[node]++];
        if (!search->order[next]) {
            open_node(search, next, node);
            node = next;
        } else if (search->component[next] == NONE && search->order[next] < search->low[node]) {
            search->low[node] = search->order[next];
        }
    }
}

/* Breadth first from `start` back to it, in at most `longest` steps. Cycles through a lower node
   were tried before. Returns the length, or 0, and the last node before `start`. */
static size_t search_from(Search *search, uint32_t start, size_t longest, uint32_t *last)
{
    search->waiting[0] = start;
    search->waiting_count = 1;
    uint32_t done = 0;
    for (size_t length = 1; length <= longest && done < search->waiting_count; length++) {
        for (uint32_t level_end = search->waiting_count; done < level_end; done++) {
            *last = search->waiting[done];
            for (uint32_t edge = search->first[*last]; edge < search->first[*last + 1]; edge++) {
                uint32_t next = search->heads[edge];
                search->edges_followed++;
                if (next == start)
                    return length;
                if (next < start || search->parent[next] != NONE ||
                    search->component[next] != search->component[start])
                    continue;
                search->parent[next] = *last;
                search->waiting[search->waiting_count++] = next;
            }
        }
    }
    return 0;
}

static weft_status keep_cycle(const Search *search, uint32_t last, size_t length, Cycle *cycle,
                              weft_error *error)
{
    if (!cycle->nodes && !(cycle->nodes = calloc(length, sizeof *cycle->nodes)))
        return NO_MEMORY(error);
    cycle->length = length;
    for (size_t i = length; i-- > 0; last = search->parent[last])
        cycle->nodes[i] = last;
    return WEFT_OK;
}

static weft_status find_shortest(Search *search, uint32_t anchors, Cycle *cycle, weft_error *error)
{
    for (uint32_t node = 0; node < anchors; node++)
        if (!search->order[node])
            find_components_from(search, node);
    for (uint32_t start = 0; start < anchors; start++) {
        if (cycle->length && search->edges_followed > SEARCH_BUDGET)
            return WEFT_OK;
        uint32_t last;
        size_t length =
            search_from(search, start, cycle->length ? cycle->length - 1 : search->nodes, &last);
        if (length)
            TRY(keep_cycle(search, last, length, cycle, error));
        for (uint32_t i = 0; i < search->waiting_count; i++)
            search->parent[search->waiting[i]] = NONE;
    }
    cycle->shortest = true;
    return WEFT_OK;
}

weft_status digraph_shortest_cycle(const Digraph *graph, uint32_t anchors, Cycle *cycle,
                                   weft_error *error)
{
    Search search = {.nodes = graph->nodes};
    uint32_t **by_node[] = {&search.first, &search.component, &search.parent, &search.order,
                            &search.low,   &search.cursor,    &search.waiting};
    size_t row = (size_t)graph->nodes + 1;
    *cycle = (Cycle){0};
    uint32_t *space = calloc(COUNT_OF(by_node) * row + graph->edge_count, sizeof *space);
    if (!space)
        return NO_MEMORY(error);
    for (size_t i = 0; i < COUNT_OF(by_node); i++)
        *by_node[i] = space + i * row;
    search.heads = space + COUNT_OF(by_node) * row;
    sort_edges(graph, &search);
    weft_status status = find_shortest(&search, anchors, cycle, error);
    free(space);
    return status;
}
