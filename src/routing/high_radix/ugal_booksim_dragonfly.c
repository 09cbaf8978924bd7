/* UGAL with the rule of BookSim 2's dragonfly: the detour counts double, whatever its hops. */
#include "paths.h"

typedef struct FixedUgal {
    Network network;
    int64_t offset;
    uint8_t phase_inside_group;
} FixedUgal;

static const weft_parameter parameters[] = {
    {"offset", WEFT_INTEGER, "30", -1e6, 1e6, .help = "flits in favour of the minimal path"},
    {"three-vcs", WEFT_FLAG, "no",
     .help = "BookSim's own 3 VCs, which can deadlock, in place of 4"},
    {0},
};

/* One VC for the whole way to the waypoint, one up to the last global link and one from it on. */
static void declare_three_vcs(weft_routing *routing, FixedUgal *self)
{
    enum { CROSSED = ONWARD };
    declare_leg(routing, OUTWARD,
                (weft_phase){.starts = true, .to_waypoint = true, .then = MINIMAL}, 0, 0);
    declare_leg(routing, MINIMAL, (weft_phase){.starts = true, .eject_set = 1 << 1}, 1, 1);
    declare_leg(routing, CROSSED, (weft_phase){.starts = true, .eject_set = 1 << 2}, 2, 2);
    self->network.hops[MINIMAL][CROSSING] = self->network.hops[CROSSED][CROSSING];
    self->phase_inside_group = CROSSED;
}

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    FixedUgal *self = network_create(routing, sizeof *self);
    if (!self)
        return out_of_memory(error);
    self->offset = weft_argument_integer(arguments, "offset");
    if (weft_argument_integer(arguments, "three-vcs"))
        declare_three_vcs(routing, self);
    else
        declare_detours(routing, 0);
    return WEFT_OK;
}

static bool permits(const weft_routing *routing, uint32_t phase, uint32_t router, uint32_t target)
{
    const FixedUgal *self = routing->data;
    bool inside = same_group(&self->network, router, target);
    if (phase == OUTWARD)
        return !inside;
    return inside || phase == MINIMAL || phase != self->phase_inside_group;
}

OUT_OF_LINE static void weigh_detour(const weft_routing *routing, weft_router *router,
                                     weft_packet *packet)
{
    const FixedUgal *self = routing->data;
    Choice choice = {.waypoint = draw_waypoint(routing, router, packet)};
    if (same_group(&self->network, router->id, choice.waypoint))
        return;
    choice.minimal = minimal_path(routing, router, packet);
    choice.detour = path_through(routing, router, packet, choice.waypoint);
    if (weft_router_occupancy(router, choice.minimal.port) >
        2 * (int64_t)weft_router_occupancy(router, choice.detour.port) + self->offset)
        take_detour(packet, &choice);
}

static void plan(const weft_routing *routing, weft_router *router, weft_packet *packet)
{
    const FixedUgal *self = routing->data;
    const Network *network = &self->network;
    weft_place from = weft_place_of(&network->groups, router->id);
    weft_place to = weft_place_of(&network->groups, packet->target);
    if (from.group == to.group) {
        packet->phase = self->phase_inside_group;
        return;
    }
    /* Up to the offset no draw can win, so most packets need none. */
    if (!network->plain_dragonfly ||
        weft_router_occupancy(router, weft_dragonfly_next_port(&network->dragonfly, from, to)) >
            self->offset)
        weigh_detour(routing, router, packet);
}

const weft_routing_descriptor dragonfly_ugal_booksim_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "ugal-booksim", "UGAL as on BookSim 2's dragonflynew",
              parameters, "dragonfly"},
    .create = create,
    .candidates = leg_candidates,
    .permits = permits,
    .plan = plan,
    .choose = leg_choose,
};
