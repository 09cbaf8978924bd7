/* Routings made of two layers of dimension order, each on its own VCs: one set a layer on a mesh,
   and the dateline's two on a torus. A layer has as many phases as sets. */
#ifndef WEFT_ROUTING_GRID_LAYERS_H
#define WEFT_ROUTING_GRID_LAYERS_H

#include "routing/grid/steps.h"

/* The first phase, and the first VC set, of the second layer. */
static inline uint8_t second_layer(const weft_routing *routing)
{
    return grid_of(routing->topology)->wraps ? DATELINE_PHASES : 1;
}

/* The hops along a dimension in the layer of `phase`. */
unsigned layer_hops(Leg leg, uint32_t dimension, uint32_t phase, weft_hop *hops);

/* A `create` and a `candidates` for going to a waypoint in the first layer and on in the second. */
weft_status waypoint_create(weft_routing *routing, const weft_arguments *arguments,
                            weft_error *error);
unsigned waypoint_candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops);

#endif
