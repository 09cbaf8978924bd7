#include "routing/routing.h"

extern const weft_routing_descriptor mesh_dor_routing;
extern const weft_routing_descriptor torus_dor_routing;
extern const weft_routing_descriptor cmesh_dor_routing;
extern const weft_routing_descriptor grid_xyyx_routing;
extern const weft_routing_descriptor grid_valiant_routing;
extern const weft_routing_descriptor romm_routing;
extern const weft_routing_descriptor mesh_duato_routing;
extern const weft_routing_descriptor torus_duato_routing;
extern const weft_routing_descriptor min_adapt_routing;
extern const weft_routing_descriptor planar_routing;
extern const weft_routing_descriptor west_first_routing;
extern const weft_routing_descriptor negative_first_routing;
extern const weft_routing_descriptor odd_even_routing;
extern const weft_routing_descriptor dor_ni_routing;
extern const weft_routing_descriptor dor_pni_routing;
extern const weft_routing_descriptor romm_ni_routing;

const weft_descriptor *const grid_routings[] = {
    &mesh_dor_routing.about,
    &torus_dor_routing.about,
    &cmesh_dor_routing.about,
    &grid_xyyx_routing.about,
    &grid_valiant_routing.about,
    &romm_routing.about,
    &mesh_duato_routing.about,
    &torus_duato_routing.about,
    &min_adapt_routing.about,
    &planar_routing.about,
    &west_first_routing.about,
    &negative_first_routing.about,
    &odd_even_routing.about,
    &dor_ni_routing.about,
    &dor_pni_routing.about,
    &romm_ni_routing.about,
    NULL,
};
