#include "routing/routing.h"

extern const weft_routing_descriptor updown_routing;
extern const weft_routing_descriptor shortest_routing;
extern const weft_routing_descriptor graph_min_routing;

const weft_descriptor *const graph_routings[] = {
    &updown_routing.about,
    &shortest_routing.about,
    &graph_min_routing.about,
    NULL,
};
