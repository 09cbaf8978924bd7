#include "topology/grid.h"

static weft_status create(weft_topology *topology, const weft_arguments *arguments,
                          weft_error *error)
{
    return grid_create(topology, arguments, true, error);
}

const weft_topology_descriptor torus_topology = {
    .about = {WEFT_ABI, WEFT_TOPOLOGY, "torus", "a grid whose rows are rings, as in torus:4x6x8",
              grid_parameters, NULL},
    .default_routing = "dor",
    .create = create,
    .output = grid_output,
    .ejection = grid_ejection,
    .name_router = topology_name_by_coordinates,
};
