/* UGAL-G (Singh 2005): an oracle that adds up the net queues of every link on both paths. */
#include "paths.h"
#include "port_watch.h"

typedef struct GlobalUgal {
    Watch watch;
    bool counts_latency;
} GlobalUgal;

static const weft_parameter parameters[] = {
    {"latency", WEFT_FLAG, "yes", .help = "add each path's empty-network latency to its queues"},
    {"period", WEFT_INTEGER, "1", 1, 1e6,
     .help = "cycles between snapshots of all queues; a longer one simulates faster"},
    VIA_PARAMETER,
    {0},
};

static uint16_t publish(const weft_routing *routing, const weft_router *router, uint32_t port)
{
    if (port < network_of(routing)->endpoints)
        return 0;
    uint32_t queue = read_port(routing, router, port).queue;
    return queue < UINT16_MAX ? (uint16_t)queue : UINT16_MAX;
}

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    GlobalUgal *self = detours_create(routing, arguments, sizeof *self, 0);
    if (!self)
        return out_of_memory(error);
    watch_ports(routing, false);
    self->counts_latency = weft_argument_integer(arguments, "latency");
    routing->hooks.publish = publish;
    routing->snapshot_period = (uint32_t)weft_argument_integer(arguments, "period");
    return WEFT_OK;
}

static uint32_t cost_of_walk(const weft_routing *routing, weft_router *router, Walk *walk)
{
    const GlobalUgal *self = routing->data;
    uint32_t cost = 0;
    while (walk->at.router != walk->at.target) {
        uint32_t here = walk->at.router, port;
        weft_link link = walk_on(routing, router, walk, &port);
        cost += weft_router_snapshot(router, here, port);
        if (self->counts_latency)
            cost += link.latency + routing->router_delay;
    }
    return cost;
}

static void plan(const weft_routing *routing, weft_router *router, weft_packet *packet)
{
    Choice choice;
    if (!draw_choice(routing, router, packet, &choice))
        return;
    Walk minimal = walk_from(packet, MINIMAL, router->id, packet->target);
    Walk detour = walk_from(packet, OUTWARD, router->id, choice.waypoint);
    uint32_t detour_cost = cost_of_walk(routing, router, &detour);
    detour.at.phase = ONWARD;
    detour.at.target = packet->target;
    detour_cost += cost_of_walk(routing, router, &detour);
    if (cost_of_walk(routing, router, &minimal) > detour_cost)
        take_detour(packet, &choice);
}

const weft_routing_descriptor ugal_g_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "ugal-g",
              "UGAL with an oracle that sees every queue on both paths", parameters,
              "dragonfly|hyperx"},
    .create = create,
    .candidates = leg_candidates,
    .permits = leg_permits,
    .plan = plan,
    .choose = leg_choose,
};
