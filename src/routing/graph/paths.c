#include "routing/graph/paths.h"

#include "core/array.h"
#include "core/error.h"
#include "topology/topology.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_ROUTERS = 1 << 16, MOST_ROUTER_COST = 2000 }; /* which keep costs below NO_PATH */

static weft_status list_arcs(const weft_topology *topology, bool outputs, uint32_t router_cost,
                             Arcs *list, weft_error *error)
{
    size_t capacity = 0;
    uint32_t count = 0;
    list->first = calloc(topology->routers + 1, sizeof *list->first);
    if (!list->first)
        return NO_MEMORY(error);
    for (uint32_t router = 0; router < topology->routers; router++) {
        if (!ARRAY_RESERVE(list->arcs, capacity, count + topology->radix))
            return NO_MEMORY(error);
        for (uint32_t port = 0; port < topology->radix; port++) {
            weft_link link = (outputs ? topology_output : topology_input)(topology, router, port);
            if (link_joins_routers(link))
                list->arcs[count++] =
                    (Arc){link.peer, (uint16_t)(link.latency + router_cost), (uint8_t)port};
        }
        list->first[router + 1] = count;
    }
    return WEFT_OK;
}

static weft_status number_targets(const weft_topology *topology, Paths *paths, weft_error *error)
{
    uint32_t *rows = paths->target_row = calloc(paths->routers, sizeof *rows);
    if (!rows)
        return NO_MEMORY(error);
    for (uint32_t endpoint = 0; endpoint < topology->endpoints; endpoint++) {
        uint32_t router = topology_ejection(topology, endpoint).router;
        paths->targets += !rows[router];
        rows[router] = 1;
    }
    for (uint32_t router = 0, row = 0; router < paths->routers; router++)
        rows[router] = rows[router] ? row++ : paths->targets;
    return WEFT_OK;
}

weft_status paths_create(const weft_routing *routing, uint32_t router_cost, Paths *paths,
                         weft_error *error)
{
    const weft_topology *topology = routing->topology;
    paths->routers = topology->routers;
    if (paths->routers <= MOST_ROUTERS)
        TRY(number_targets(topology, paths, error));
    if (paths->routers > MOST_ROUTERS || (size_t)paths->routers * paths->targets > PATHS_MAX_PAIRS)
        return BAD_INPUT(error,
                         "%s keeps a table of all paths, and %" PRIu32
                         " routers are too many for that (the limit is %d, and %d for routers "
                         "times routers with endpoints); choose a smaller network",
                         routing->descriptor->about.name, paths->routers, MOST_ROUTERS,
                         PATHS_MAX_PAIRS);
    if (router_cost > MOST_ROUTER_COST)
        router_cost = MOST_ROUTER_COST;
    TRY(list_arcs(topology, true, router_cost, &paths->out, error));
    TRY(list_arcs(topology, false, router_cost, &paths->in, error));
    paths->queue = calloc(paths->routers + 1, sizeof *paths->queue);
    paths->queued = calloc(paths->routers, sizeof *paths->queued);
    return paths->queue && paths->queued ? WEFT_OK : NO_MEMORY(error);
}

/* Bellman-Ford with a queue, which is a breadth-first search where all links cost the same. */
void paths_spread(Paths *paths, const Arcs *arcs, uint32_t origin, uint32_t *costs)
{
    uint32_t *queue = paths->queue, last = paths->routers, head = 0, tail = 1;
    bool *queued = paths->queued;
    for (uint32_t router = 0; router < last; router++)
        costs[router] = NO_PATH;
    costs[origin] = 0;
    queue[0] = origin;
    for (; head != tail; head = head == last ? 0 : head + 1) {
        uint32_t router = queue[head], cost = costs[router];
        queued[router] = false;
        for (const Arc *arc = arcs_from(arcs, router), *end = arcs_from(arcs, router + 1);
             arc < end; arc++) {
            if (cost + arc->cost >= costs[arc->peer])
                continue;
            costs[arc->peer] = cost + arc->cost;
            if (!queued[arc->peer]) {
                queued[arc->peer] = true;
                queue[tail] = arc->peer;
                tail = tail == last ? 0 : tail + 1;
            }
        }
    }
}

weft_status paths_fill(Paths *paths, weft_error *error)
{
    paths->costs = calloc((size_t)paths->targets * paths->routers, sizeof *paths->costs);
    if (!paths->costs)
        return NO_MEMORY(error);
    for (uint32_t target = 0; target < paths->routers; target++)
        if (paths_is_target(paths, target))
            paths_spread(paths, &paths->in, target, paths->costs + paths_row(paths, target));
    return WEFT_OK;
}

void paths_release(Paths *paths)
{
    void *arrays[] = {paths->out.first,  paths->out.arcs, paths->in.first, paths->in.arcs,
                      paths->target_row, paths->queue,    paths->queued,   paths->costs};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

unsigned paths_cheapest_hops(const Paths *paths, const weft_position *at, uint8_t vc_set,
                             weft_hop *hops)
{
    const uint32_t *costs = paths->costs + paths_row(paths, at->target);
    uint32_t cost = costs[at->router];
    unsigned count = 0;
    for (const Arc *arc = arcs_from(&paths->out, at->router),
                   *end = arcs_from(&paths->out, at->router + 1);
         arc < end; arc++)
        if (costs[arc->peer] + arc->cost == cost)
            hops[count++] = (weft_hop){.port = arc->port, .vc_set = vc_set};
    return count;
}
