/* Tiles for a graph of no known shape. Routers joined by short links form clumps that are never
   split, since the shortest link that is cut sets the window. Tiles grow breadth-first from
   whole clumps, which keeps them compact. */
#include "sim/partition.h"
#include "topology/topology.h"

#include <stdlib.h>

#define NO_TILE UINT32_MAX

typedef struct Cutter {
    const weft_topology *topology;
    Place *places;
    uint32_t *members; /* routers in the order in which they were given a tile */
    uint32_t placed;
    uint32_t short_links; /* links of at most this latency stay inside a tile */
} Cutter;

/* Ports below the radix give links out, and the rest links in. */
static weft_link link_at(const Cutter *cutter, uint32_t router, uint32_t side)
{
    uint32_t radix = cutter->topology->radix;
    return side < radix ? topology_output(cutter->topology, router, side)
                        : topology_input(cutter->topology, router, side - radix);
}

static uint32_t side_count(const Cutter *cutter)
{
    return cutter->topology->radix * (cutter->topology->descriptor->input ? 2 : 1);
}

static bool is_free(const Cutter *cutter, weft_link link)
{
    return link_joins_routers(link) && cutter->places[link.peer].tile == NO_TILE;
}

static void place_clump(Cutter *cutter, uint32_t seed, uint32_t tile)
{
    uint32_t next = cutter->placed;
    cutter->places[seed].tile = tile;
    cutter->members[cutter->placed++] = seed;
    for (; cutter->short_links > 0 && next < cutter->placed; next++) {
        for (uint32_t side = 0; side < side_count(cutter); side++) {
            weft_link link = link_at(cutter, cutter->members[next], side);
            if (is_free(cutter, link) && link.latency <= cutter->short_links) {
                cutter->places[link.peer].tile = tile;
                cutter->members[cutter->placed++] = link.peer;
            }
        }
    }
}

static void start_over(Cutter *cutter, uint32_t short_links)
{
    for (uint32_t router = 0; router < cutter->topology->routers; router++)
        cutter->places[router].tile = NO_TILE;
    cutter->placed = 0;
    cutter->short_links = short_links;
}

static bool clumps_fit(Cutter *cutter, uint32_t short_links, uint32_t most)
{
    start_over(cutter, short_links);
    for (uint32_t router = 0; router < cutter->topology->routers; router++) {
        uint32_t before = cutter->placed;
        if (cutter->places[router].tile == NO_TILE)
            place_clump(cutter, router, 0);
        if (cutter->placed - before > most)
            return false;
    }
    return true;
}

static uint32_t longest_links_to_keep(Cutter *cutter, uint32_t most)
{
    if (!clumps_fit(cutter, 1, most))
        return 0;
    uint32_t fits = 1, too_long = WEFT_MAX_LATENCY + 1;
    while (too_long - fits > 1) {
        uint32_t middle = (fits + too_long) / 2;
        *(clumps_fit(cutter, middle, most) ? &fits : &too_long) = middle;
    }
    return fits;
}

static void grow_tile(Cutter *cutter, uint32_t tile, uint32_t size, uint32_t *lowest_free)
{
    uint32_t routers = cutter->topology->routers, start = cutter->placed;
    for (uint32_t next = start; cutter->placed - start < size && cutter->placed < routers; next++) {
        if (next == cutter->placed) {
            while (cutter->places[*lowest_free].tile != NO_TILE)
                ++*lowest_free;
            place_clump(cutter, *lowest_free, tile);
        }
        for (uint32_t side = 0; side < side_count(cutter) && cutter->placed - start < size;
             side++) {
            weft_link link = link_at(cutter, cutter->members[next], side);
            if (is_free(cutter, link))
                place_clump(cutter, link.peer, tile);
        }
    }
}

uint32_t cut_graph(const weft_topology *topology, uint32_t tile_routers, Place *places)
{
    Cutter cutter = {topology, places, calloc(topology->routers, sizeof(uint32_t)), 0, 0};
    if (!cutter.members)
        return 0;
    start_over(&cutter, longest_links_to_keep(&cutter, tile_routers));
    uint32_t tiles = 0;
    for (uint32_t lowest_free = 0; cutter.placed < topology->routers; tiles++)
        grow_tile(&cutter, tiles, tile_routers, &lowest_free);
    free(cutter.members);
    return tiles;
}
