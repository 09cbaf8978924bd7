/* Whether a network holds together. Both take time in proportion to its ports. */
#ifndef WEFT_TOPOLOGY_CONNECTIVITY_H
#define WEFT_TOPOLOGY_CONNECTIVITY_H

#include <weft/topology.h>

/* Whether every link between routers has one back between the same ports. */
bool topology_is_two_way(const weft_topology *topology);

typedef struct Parts {
    uint32_t count;
    char text[600]; /* such as "routers 0, 1; router 2" */
} Parts;

/* The connected parts of a two-way network, or just those that have endpoints. */
weft_status topology_find_parts(const weft_topology *topology, bool with_endpoints, Parts *parts,
                                weft_error *error);

#endif
