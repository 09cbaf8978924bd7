#include "topology/grid.h"

static weft_status create(weft_topology *topology, const weft_arguments *arguments,
                          weft_error *error)
{
    return grid_create(topology, arguments, false, error);
}

const weft_topology_descriptor mesh_topology = {
    .about = {WEFT_ABI, WEFT_TOPOLOGY, "mesh", "a grid of any dimension, as in mesh:8x8",
              grid_parameters, NULL},
    .default_routing = "dor",
    .create = create,
    .output = grid_output,
    .ejection = grid_ejection,
    .name_router = topology_name_by_coordinates,
};
