/* Shortest paths in any network, as a table of every router's cost to each router with endpoints.
 */
#ifndef WEFT_ROUTING_GRAPH_PATHS_H
#define WEFT_ROUTING_GRAPH_PATHS_H

#include <weft/routing.h>

enum { PATHS_MAX_PAIRS = 1 << 27 };

/* Above any path's cost, and adding a link cannot overflow it. */
#define NO_PATH (UINT32_C(1) << 31)

typedef struct Arc {
    uint32_t peer;
    uint16_t cost; /* the link's latency and the cost of a router */
    uint8_t port;
} Arc;

/* Links by router and then by port. Those of router r end where those of r + 1 start. */
typedef struct Arcs {
    uint32_t *first;
    Arc *arcs;
} Arcs;

static inline const Arc *arcs_from(const Arcs *list, uint32_t router)
{
    return list->arcs + list->first[router];
}

typedef struct Paths {
    uint32_t routers, targets;
    Arcs out, in;
    uint32_t *target_row; /* for each router, its row in tables; `targets` if it has no endpoints */
    uint32_t *queue;      /* scratch space of paths_spread */
    bool *queued;
    uint32_t *costs; /* after paths_fill: at [row * routers + router] */
} Paths;

/* Refuses a network of more than PATHS_MAX_PAIRS routers times targets. Start with zeroed `paths`,
   and release it whether or not this succeeds. */
weft_status paths_create(const weft_routing *routing, uint32_t router_cost, Paths *paths,
                         weft_error *error);
weft_status paths_fill(Paths *paths, weft_error *error);
void paths_release(Paths *paths);

/* Every router's cost from `origin` along paths->out, or to it along paths->in. */
void paths_spread(Paths *paths, const Arcs *arcs, uint32_t origin, uint32_t *costs);

static inline size_t paths_row(const Paths *paths, uint32_t target)
{
    return (size_t)paths->target_row[target] * paths->routers;
}

static inline bool paths_is_target(const Paths *paths, uint32_t router)
{
    return paths->target_row[router] < paths->targets;
}

/* Every hop on a cheapest path, into phase 0. */
unsigned paths_cheapest_hops(const Paths *paths, const weft_position *at, uint8_t vc_set,
                             weft_hop *hops);

#endif
