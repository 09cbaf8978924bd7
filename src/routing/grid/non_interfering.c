/* Non-interfering routings (Dally and Towles 2004): packets for different places never share a VC,
   so a hot spot blocks only its own traffic. Each VC set has the same number of VCs. */
#include "routing/grid/box.h"
#include "routing/grid/steps.h"

static uint32_t vc_mask(const weft_routing *routing, unsigned set, unsigned vcs)
{
    unsigned each = vcs / routing->vcs_needed;
    return set < routing->vcs_needed ? (uint32_t)(((UINT64_C(1) << each) - 1) << set * each) : 0;
}

/* The hops of dimension order, which are the first productive ones. */
static unsigned ordered_hops(const weft_routing *routing, const weft_position *at, uint32_t set,
                             weft_hop *hops)
{
    unsigned count = productive_hops(leg_at(routing, at), (uint8_t)set, hops);
    return count > 1 && hops[0].port / 2 == hops[1].port / 2 ? 2 : 1;
}

static weft_status create_by_router(weft_routing *routing, const weft_arguments *arguments,
                                    weft_error *error)
{
    (void)arguments, (void)error;
    routing->vcs_needed = routing->topology->routers;
    routing->oblivious = true;
    return WEFT_OK;
}

static unsigned by_router(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    return ordered_hops(routing, at, at->target, hops);
}

const weft_routing_descriptor dor_ni_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "dor-ni",
              "dimension order with a VC for each destination router", NULL,
              "mesh|torus|hypercube"},
    .create = create_by_router,
    .candidates = by_router,
    .vc_mask = vc_mask,
};

static weft_status create_by_coordinate(weft_routing *routing, const weft_arguments *arguments,
                                        weft_error *error)
{
    (void)arguments, (void)error;
    const weft_topology *topology = routing->topology;
    for (uint32_t d = 0; d < topology->dimensions; d++)
        if (topology->sides[d] > routing->vcs_needed)
            routing->vcs_needed = topology->sides[d];
    routing->oblivious = true;
    return WEFT_OK;
}

static unsigned by_coordinate(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    Leg leg = leg_at(routing, at);
    return ordered_hops(routing, at, grid_coordinate(leg.grid, leg.there, leg_first_dimension(leg)),
                        hops);
}

const weft_routing_descriptor dor_pni_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "dor-pni",
              "dimension order with a VC for each place to turn or arrive", NULL, "mesh|hypercube"},
    .create = create_by_coordinate,
    .candidates = by_coordinate,
    .vc_mask = vc_mask,
};

/* For destination router d, phase 2d leads to the waypoint and phase 2d + 1 from it. */
static weft_status create_romm(weft_routing *routing, const weft_arguments *arguments,
                               weft_error *error)
{
    uint32_t routers = routing->topology->routers;
    routing->phase_count = routers <= WEFT_MAX_VCS ? 2 * routers : 1;
    for (uint32_t phase = 0; phase + 1 < routing->phase_count; phase += 2)
        routing->phases[phase] =
            (weft_phase){.starts = true, .to_waypoint = true, .then = (uint8_t)(phase + 1)};
    return create_by_router(routing, arguments, error);
}

static unsigned romm_candidates(const weft_routing *routing, const weft_position *at,
                                weft_hop *hops)
{
    ordered_hops(routing, at, at->phase / 2, hops);
    hops[0].phase = (uint8_t)at->phase;
    return 1;
}

static bool romm_permits(const weft_routing *routing, uint32_t phase, uint32_t router,
                         uint32_t target)
{
    return phase % 2 ? target == phase / 2 : box_chance(routing, router, phase / 2, target) > 0;
}

static void romm_plan(const weft_routing *routing, weft_router *router, weft_packet *packet)
{
    packet->phase = (uint8_t)(2 * packet->target);
    packet->target = box_draw(routing, router, packet);
}

static double romm_chance(const weft_routing *routing, uint32_t source, uint32_t destination,
                          uint32_t phase, uint32_t target)
{
    return phase == 2 * destination ? box_chance(routing, source, destination, target) : 0;
}

const weft_routing_descriptor romm_ni_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "romm-ni", "romm with a VC for each destination router", NULL,
              "mesh|hypercube"},
    .create = create_romm,
    .candidates = romm_candidates,
    .permits = romm_permits,
    .vc_mask = vc_mask,
    .plan = romm_plan,
    .plan_chance = romm_chance,
};
