/* The tapered on-chip tree that BookSim calls tree4. */
#include "core/error.h"
#include "topology/tree.h"

static weft_status create(weft_topology *topology, const weft_arguments *arguments,
                          weft_error *error)
{
    (void)arguments;
    static const TreeShape shapes[] = {
        {.children = 4, .lanes = 2},
        {.children = 4, .lanes = 1, .ups = 4},
        {.children = 4, .lanes = 1, .ups = 2},
    };
    return tree_create(topology, shapes, COUNT_OF(shapes), error);
}

const weft_topology_descriptor tree4_topology = {
    .about = {WEFT_ABI, WEFT_TOPOLOGY, "tree4", "64 endpoints under levels of 16, 8 and 4 routers",
              NULL, NULL},
    .default_routing = "nca",
    .create = create,
    .output = tree_output,
    .ejection = tree_ejection,
    .name_router = tree_name_router,
};
