#include "routing/routing.h"

extern const weft_routing_descriptor high_radix_min_routing;
extern const weft_routing_descriptor hyperx_dor_routing;
extern const weft_routing_descriptor hyperx_xyyx_routing;
extern const weft_routing_descriptor high_radix_val_routing;
extern const weft_routing_descriptor ugal_routing;
extern const weft_routing_descriptor dragonfly_ugal_booksim_routing;
extern const weft_routing_descriptor hyperx_ugal_booksim_routing;

const weft_descriptor *const high_radix_routings[] = {
    &high_radix_min_routing.about,
    &hyperx_dor_routing.about,
    &hyperx_xyyx_routing.about,
    &high_radix_val_routing.about,
    &ugal_routing.about,
    &dragonfly_ugal_booksim_routing.about,
    &hyperx_ugal_booksim_routing.about,
    NULL,
};
