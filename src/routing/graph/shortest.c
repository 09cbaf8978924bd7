/* Any path of least zero-load latency, at random and on any VC. Nothing here prevents deadlock. */
#include "core/error.h"
#include "routing/graph/paths.h"

#include <stdlib.h>

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    Paths *paths = routing->data = calloc(1, sizeof *paths);
    if (!paths)
        return NO_MEMORY(error);
    routing->oblivious = true;
    TRY(paths_create(routing, routing->router_delay, paths, error));
    return paths_fill(paths, error);
}

static void destroy(void *data)
{
    paths_release(data);
    free(data);
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    return paths_cheapest_hops(routing->data, at, WEFT_ANY_VC, hops);
}

const weft_routing_descriptor shortest_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "shortest",
              "a random shortest path in any network; can deadlock", NULL, NULL},
    .create = create,
    .destroy = destroy,
    .candidates = candidates,
};
