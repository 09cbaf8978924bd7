/* One fixed path of least summed link latency, on any VC, as in BookSim's anynet. Seen from each
   router, a path reaches every other from its nearest and then lowest-numbered predecessor. Nothing
   here prevents deadlock. */
#include "core/error.h"
#include "routing/graph/paths.h"

#include <stdlib.h>

typedef struct FixedPaths {
    Paths paths;
    uint8_t *ports; /* at [row * routers + router] */
} FixedPaths;

enum { NO_PORT = WEFT_MAX_RADIX };

typedef struct Reached {
    uint32_t predecessor;
    uint8_t first_port; /* of the path to it, or NO_PORT while that is not known */
} Reached;

static void find_predecessors(const Paths *paths, uint32_t source, const uint32_t *costs,
                              Reached *reached)
{
    for (uint32_t router = 0; router < paths->routers; router++)
        reached[router] = (Reached){router, NO_PORT};
    for (uint32_t router = 0; router < paths->routers; router++) {
        for (const Arc *arc = arcs_from(&paths->out, router),
                       *end = arcs_from(&paths->out, router + 1);
             arc < end; arc++) {
            Reached *next = &reached[arc->peer];
            if (costs[router] + arc->cost == costs[arc->peer] &&
                costs[router] < costs[next->predecessor])
                *next = (Reached){router, router == source ? arc->port : NO_PORT};
        }
    }
}

static uint8_t first_port(Reached *reached, uint32_t target)
{
    uint32_t known = target;
    while (reached[known].first_port == NO_PORT)
        known = reached[known].predecessor;
    for (; target != known; target = reached[target].predecessor)
        reached[target].first_port = reached[known].first_port;
    return reached[known].first_port;
}

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    FixedPaths *fixed = routing->data = calloc(1, sizeof *fixed);
    if (!fixed)
        return NO_MEMORY(error);
    routing->oblivious = true;
    Paths *paths = &fixed->paths;
    TRY(paths_create(routing, 0, paths, error));
    fixed->ports = calloc(paths->targets, paths->routers);
    uint32_t *costs = calloc(paths->routers, sizeof *costs);
    Reached *reached = calloc(paths->routers, sizeof *reached);
    weft_status status = fixed->ports && costs && reached ? WEFT_OK : NO_MEMORY(error);
    for (uint32_t source = 0; status == WEFT_OK && source < paths->routers; source++) {
        paths_spread(paths, &paths->out, source, costs);
        find_predecessors(paths, source, costs, reached);
        for (uint32_t target = 0; target < paths->routers; target++)
            if (target != source && paths_is_target(paths, target))
                fixed->ports[paths_row(paths, target) + source] = first_port(reached, target);
    }
    free(costs);
    free(reached);
    return status;
}

static void destroy(void *data)
{
    FixedPaths *fixed = data;
    paths_release(&fixed->paths);
    free(fixed->ports);
    free(fixed);
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    const FixedPaths *fixed = routing->data;
    hops[0] = (weft_hop){.port = fixed->ports[paths_row(&fixed->paths, at->target) + at->router],
                         .vc_set = WEFT_ANY_VC};
    return 1;
}

const weft_routing_descriptor graph_min_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "min", "one fixed path of least link latency; can deadlock",
              NULL, "file"},
    .create = create,
    .destroy = destroy,
    .candidates = candidates,
};
