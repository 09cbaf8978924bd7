/* Two-phase ROMM (Nesson and Johnsson 1995): Valiant with a waypoint that costs no extra hop. */
#include "routing/grid/box.h"
#include "routing/grid/layers.h"

static void plan(const weft_routing *routing, weft_router *router, weft_packet *packet)
{
    packet->target = box_draw(routing, router, packet);
}

static double plan_chance(const weft_routing *routing, uint32_t source, uint32_t destination,
                          uint32_t phase, uint32_t target)
{
    return phase == 0 ? box_chance(routing, source, destination, target) : 0;
}

const weft_routing_descriptor romm_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "romm",
              "by way of a random router on a shortest path; 2 VCs, on tori 4", NULL,
              "mesh|torus|hypercube"},
    .create = waypoint_create,
    .candidates = waypoint_candidates,
    .plan = plan,
    .plan_chance = plan_chance,
};
