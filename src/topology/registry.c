#include "topology/topology.h"

extern const weft_topology_descriptor mesh_topology __attribute__((weak));
extern const weft_topology_descriptor torus_topology __attribute__((weak));
extern const weft_topology_descriptor hypercube_topology __attribute__((weak));
extern const weft_topology_descriptor cmesh_topology __attribute__((weak));
extern const weft_topology_descriptor hyperx_topology __attribute__((weak));
extern const weft_topology_descriptor dragonfly_topology __attribute__((weak));
extern const weft_topology_descriptor megafly_topology __attribute__((weak));
extern const weft_topology_descriptor fattree_topology __attribute__((weak));
extern const weft_topology_descriptor fly_topology __attribute__((weak));
extern const weft_topology_descriptor leafspine_topology __attribute__((weak));
extern const weft_topology_descriptor tree4_topology __attribute__((weak));
extern const weft_topology_descriptor file_topology __attribute__((weak));

const weft_descriptor *const *builtin_topologies(void)
{
    static const weft_descriptor *const families[] = {
        &mesh_topology.about,
        &torus_topology.about,
        &hypercube_topology.about,
        &cmesh_topology.about,
        &hyperx_topology.about,
        &dragonfly_topology.about,
        &megafly_topology.about,
        &fattree_topology.about,
        &fly_topology.about,
        &leafspine_topology.about,
        &tree4_topology.about,
        &file_topology.about,
        NULL,
    };
    static _Thread_local const weft_descriptor *present[16];
    size_t count = 0;
    for (size_t i = 0; i + 1 < sizeof families / sizeof families[0]; i++)
        if (families[i])
            present[count++] = families[i];
    return present;
}
