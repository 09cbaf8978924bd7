#include "topology/grid.h"

static const weft_parameter parameters[] = {
    GRID_SIDES("routers along each dimension, such as 8x8 or 4x6x8"),
    GRID_CONCENTRATION,
    GRID_BLOCK(NULL),
    {0},
};

static weft_status create(weft_topology *topology, const weft_arguments *arguments,
                          weft_error *error)
{
    topology->dimensions = weft_argument_sides(arguments, "size", topology->sides);
    return grid_create(topology, arguments, true, error);
}

const weft_topology_descriptor torus_topology = {
    .about = {WEFT_ABI, WEFT_TOPOLOGY, "torus", "a grid whose rows are rings, as in torus:4x6x8",
              parameters, NULL},
    .default_routing = "dor",
    .create = create,
    .output = grid_output,
    .ejection = grid_ejection,
    .name_router = grid_name_router,
};
