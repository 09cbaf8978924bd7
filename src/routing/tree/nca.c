/* A random way up for each packet. Cluster networks call the same thing spraying. */
#include "routing/choice.h"
#include "routing/tree/climb.h"

const weft_routing_descriptor nca_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "nca",
              "up at random to a nearest common ancestor, then down; 1 VC", NULL, TREE_FAMILIES},
    .create = create_oblivious,
    .candidates = climb_candidates,
};

const weft_routing_descriptor spray_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "spray",
              "a random shortest path for each packet, as nca; 1 VC", NULL, TREE_FAMILIES},
    .create = create_oblivious,
    .candidates = climb_candidates,
};
