/* A routing as a plug-in: the north-last turn model (Glass and Ni 1992) on a 2-D mesh. A packet
   goes north only once nothing else is left to do, which is free of deadlock with one VC.

     cc -O2 -shared -fPIC $(pkg-config --cflags weft) north_last.c -o north_last.so
     weft check --plugin ./north_last.so --topology mesh:8x8 --routing north-last --vcs 1 */
#include <stdlib.h>
#include <weft/divide.h>
#include <weft/plugin.h>

enum { EAST, WEST, NORTH, SOUTH }; /* a mesh's ports: up and down each dimension in turn */

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    if (routing->topology->dimensions != 2)
        return weft_fail(error, WEFT_BAD_INPUT, "north-last needs a mesh of two dimensions");
    weft_divisor *width = routing->data = malloc(sizeof *width);
    if (!width)
        return weft_fail(error, WEFT_NO_MEMORY, "out of memory");
    *width = weft_divisor_of(routing->topology->sides[0]);
    return WEFT_OK;
}

/* What a packet may do. `weft check` proves this very function. */
static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    const weft_divisor *width = routing->data;
    uint32_t y = weft_divide(at->router, *width), x = at->router - y * width->value;
    uint32_t to_y = weft_divide(at->target, *width), to_x = at->target - to_y * width->value;
    unsigned count = 0;
    if (to_x != x)
        hops[count++] = (weft_hop){.port = to_x > x ? EAST : WEST, .vc_set = WEFT_ANY_VC};
    if (to_y < y || count == 0)
        hops[count++] = (weft_hop){.port = to_y > y ? NORTH : SOUTH, .vc_set = WEFT_ANY_VC};
    return count;
}

/* What it does: it takes the emptier of the two ports. */
static unsigned choose(const weft_routing *routing, weft_router *router, const weft_packet *packet,
                       const weft_hop *hops, unsigned count)
{
    (void)routing, (void)packet, (void)count;
    return weft_router_occupancy(router, hops[1].port) <
           weft_router_occupancy(router, hops[0].port);
}

static const weft_routing_descriptor north_last = {
    .about = {WEFT_ABI, WEFT_ROUTING, "north-last",
              "turn model: adaptive, except that north is last", .topologies = "mesh"},
    .create = create,
    .candidates = candidates,
    .choose = choose,
};

WEFT_PLUGIN(&north_last.about)
