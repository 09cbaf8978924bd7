#include "routing/routing.h"

extern const weft_routing_descriptor mesh_dor_routing;
extern const weft_routing_descriptor torus_dor_routing;

const weft_descriptor *const grid_routings[] = {
    &mesh_dor_routing.about,
    &torus_dor_routing.about,
    NULL,
};
