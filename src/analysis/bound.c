#include "analysis/bound.h"

#include "analysis/flow.h"
#include "core/error.h"
#include "topology/topology.h"
#include "traffic/pattern.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All amounts are flits a cycle at an offered load of 1. */
typedef struct Ledger {
    const weft_routing *routing;
    const ChannelMap *map;
    const weft_monitor *monitor;
    weft_error *error;
    uint32_t routers, endpoints;

    Flow flow;
    double *demand;   /* by source endpoint * routers + destination router */
    double *received; /* by endpoint */
    double *chances;  /* by endpoint: working space */
    double *detoured; /* by destination router: working space */
    double **onward;  /* by joint's slot, then destination router; NULL until some arrives */
    double offered, started;
    bool interrupted;
} Ledger;

static const char *reason_for_no_bound(const weft_routing *routing)
{
    static const double most_endpoints = 4e4, most_pairs = 4e7, most_detours = 1.2e9;
    double routers = routing->topology->routers, endpoints = routing->topology->endpoints;
    bool detours = false, replans = false;
    for (uint32_t phase = 0; phase < routing->phase_count; phase++) {
        detours |= routing->phases[phase].to_waypoint;
        replans |= routing->phases[phase].replans != 0;
    }
    if (!routing->oblivious || routing->adaptive_sets || replans)
        return "the routing is not oblivious, so its link loads depend on more than the traffic";
    if (routing->descriptor->plan && !routing->descriptor->plan_chance)
        return "the routing does not give the chances of its plans";
    if (endpoints > most_endpoints || endpoints * routers > most_pairs)
        return "the network is past the limit of 40,000 endpoints, or 4e7 endpoints x routers";
    if (detours && endpoints * routers * routers > most_detours)
        return "with waypoints the limit is 1.2e9 endpoints x routers x routers";
    return NULL;
}

static void add_demand(Ledger *ledger, const weft_pattern *pattern, uint32_t source)
{
    double weight = pattern_weight(pattern, source);
    if (weight <= 0)
        return;
    memset(ledger->chances, 0, ledger->endpoints * sizeof *ledger->chances);
    pattern_add_chances(pattern, source, weight, ledger->chances);
    ledger->offered += weight;
    double *demand = &ledger->demand[(size_t)source * ledger->routers];
    for (uint32_t destination = 0; destination < ledger->endpoints; destination++) {
        ledger->received[destination] += ledger->chances[destination];
        demand[ledger->map->exit[destination]] += ledger->chances[destination];
    }
}

/* What a source sends to one destination router that starts in `phase` towards `target`. */
static double take_share(Ledger *ledger, uint32_t source, uint32_t router, uint32_t destination,
                         uint32_t phase, uint32_t target)
{
    const weft_routing_descriptor *descriptor = ledger->routing->descriptor;
    double amount = ledger->demand[(size_t)source * ledger->routers + destination];
    if (amount > 0 && descriptor->plan)
        amount *= descriptor->plan_chance(ledger->routing, router, destination, phase, target);
    ledger->started += amount;
    return amount;
}

static weft_status pass_on(Ledger *ledger, uint32_t slot, double share)
{
    if (!ledger->onward[slot] && !(ledger->onward[slot] = calloc(ledger->routers, sizeof(double))))
        return NO_MEMORY(ledger->error);
    for (uint32_t destination = 0; destination < ledger->routers; destination++)
        ledger->onward[slot][destination] += share * ledger->detoured[destination];
    return WEFT_OK;
}

/* Sources are followed one by one, for the next leg may depend on how its packet arrived. */
static weft_status send_to_waypoint(Ledger *ledger, uint32_t source, uint32_t phase,
                                    uint32_t waypoint)
{
    Flow *flow = &ledger->flow;
    uint32_t channel = ledger->map->entry[source], router = channel / ledger->map->radix;
    if (!leg_is_permitted(ledger->routing, phase, router, waypoint))
        return WEFT_OK;
    double total = 0;
    for (uint32_t destination = 0; destination < ledger->routers; destination++)
        total += ledger->detoured[destination] =
            take_share(ledger, source, router, destination, phase, waypoint);
    if (total <= 0)
        return WEFT_OK;
    if (waypoint == router)
        return pass_on(ledger, walk_slot(&flow->walk, channel, ledger->routing->phases[phase].then),
                       1);
    flow_aim(flow, waypoint);
    flow_add(flow, channel, phase, total);
    TRY(flow_spread(flow, ledger->error));
    for (uint32_t i = 0; i < flow->arrival_count; i++)
        TRY(pass_on(ledger, flow->arrivals[i].slot, flow->arrivals[i].amount / total));
    return WEFT_OK;
}

static weft_status send_to_waypoints(Ledger *ledger, uint32_t source)
{
    for (uint32_t phase = 0; phase < ledger->routing->phase_count; phase++) {
        const weft_phase *leg = &ledger->routing->phases[phase];
        for (uint32_t router = 0; leg->starts && leg->to_waypoint && router < ledger->routers;
             router++)
            TRY(send_to_waypoint(ledger, source, phase, router));
    }
    return WEFT_OK;
}

static void add_last_leg(Ledger *ledger, uint32_t channel, uint32_t phase, double amount)
{
    if (amount > 0 && channel / ledger->map->radix != ledger->flow.walk.target)
        flow_add(&ledger->flow, channel, phase, amount);
}

static weft_status send_to_destination(Ledger *ledger, uint32_t destination)
{
    const ChannelMap *map = ledger->map;
    uint32_t phases = ledger->routing->phase_count;
    flow_aim(&ledger->flow, destination);
    for (uint32_t phase = 0; phase < phases; phase++) {
        const weft_phase *leg = &ledger->routing->phases[phase];
        for (uint32_t source = 0; leg->starts && !leg->to_waypoint && source < ledger->endpoints;
             source++)
            add_last_leg(ledger, map->entry[source], phase,
                         take_share(ledger, source, map->entry[source] / map->radix, destination,
                                    phase, destination));
    }
    for (uint32_t slot = 0; slot < ledger->flow.walk.slots; slot++)
        if (ledger->onward[slot])
            add_last_leg(ledger, slot / phases, slot % phases, ledger->onward[slot][destination]);
    return flow_spread(&ledger->flow, ledger->error);
}

static bool goes_on(Ledger *ledger, uint32_t done)
{
    weft_progress progress = {"adding link loads", done, ledger->endpoints + ledger->routers,
                              "sources and destinations"};
    ledger->interrupted = !monitor_progress(ledger->monitor, progress);
    return !ledger->interrupted && !ledger->flow.failed;
}

static weft_status route_traffic(Ledger *ledger, const weft_pattern *pattern)
{
    for (uint32_t source = 0; source < ledger->endpoints && goes_on(ledger, source); source++) {
        add_demand(ledger, pattern, source);
        TRY(send_to_waypoints(ledger, source));
    }
    for (uint32_t router = 0;
         router < ledger->routers && goes_on(ledger, ledger->endpoints + router); router++)
        if (ledger->map->receivers[router])
            TRY(send_to_destination(ledger, router));
    return WEFT_OK;
}

/* Among links that differ only by rounding, the first stays. */
static void consider(Bottleneck *worst, Bottleneck link)
{
    if (link.load / link.rate > worst->load / worst->rate * (1 + 1e-12))
        *worst = link;
}

static void find_bottleneck(const Ledger *ledger, const weft_pattern *pattern, Bound *bound)
{
    const weft_topology *topology = ledger->map->topology;
    Bottleneck worst = {.rate = 1};
    for (uint32_t output = 0; output < ledger->map->channels; output++) {
        uint32_t router = output / topology->radix, port = output % topology->radix;
        if (ledger->map->leaving[output] == NO_CHANNEL)
            continue;
        weft_link link = topology_output(topology, router, port);
        double load = ledger->flow.load[ledger->map->leaving[output]];
        bound->hops += load / ledger->offered;
        consider(&worst,
                 (Bottleneck){LINK_BETWEEN_ROUTERS, router, link.peer, port, load, link.rate});
    }
    for (uint32_t endpoint = 0; endpoint < ledger->endpoints; endpoint++) {
        weft_attachment in = topology_injection(topology, endpoint);
        weft_attachment out = topology_ejection(topology, endpoint);
        consider(&worst, (Bottleneck){LINK_OF_INJECTION, endpoint, in.router, in.port,
                                      pattern_weight(pattern, endpoint),
                                      topology_input(topology, in.router, in.port).rate});
        consider(&worst, (Bottleneck){LINK_OF_EJECTION, out.router, endpoint, out.port,
                                      ledger->received[endpoint],
                                      topology_output(topology, out.router, out.port).rate});
    }
    bound->bottleneck = worst;
    bound->throughput = worst.rate / worst.load;
}

static weft_status fill_bound(Ledger *ledger, const weft_pattern *pattern, Bound *bound)
{
    TRY(flow_create(ledger->routing, ledger->map, &ledger->flow, ledger->error));
    ledger->demand = calloc((size_t)ledger->endpoints * ledger->routers, sizeof(double));
    ledger->received = calloc(ledger->endpoints, sizeof(double));
    ledger->chances = calloc(ledger->endpoints, sizeof(double));
    ledger->detoured = calloc(ledger->routers, sizeof(double));
    ledger->onward = (double **)calloc(ledger->flow.walk.slots, sizeof(double *));
    if (!ledger->demand || !ledger->received || !ledger->chances || !ledger->detoured ||
        !ledger->onward)
        return NO_MEMORY(ledger->error);
    TRY(route_traffic(ledger, pattern));
    if (ledger->interrupted)
        bound->absence = "the work was interrupted";
    else if (ledger->flow.failed)
        bound->absence = "some routes never end";
    else if (ledger->offered <= 0)
        bound->absence = "no endpoint sends";
    else if (!(fabs(ledger->started / ledger->offered - 1) < 1e-6))
        bound->absence = "the chances of the routing's plans do not add up to 1";
    else
        find_bottleneck(ledger, pattern, bound);
    return WEFT_OK;
}

weft_status bound_find(const weft_routing *routing, const weft_pattern *pattern,
                       const ChannelMap *map, const weft_monitor *monitor, Bound *bound,
                       weft_error *error)
{
    *bound = (Bound){.absence = reason_for_no_bound(routing)};
    if (bound->absence)
        return WEFT_OK;
    Ledger ledger = {.routing = routing,
                     .map = map,
                     .monitor = monitor,
                     .error = error,
                     .routers = map->topology->routers,
                     .endpoints = map->topology->endpoints};
    weft_status status = fill_bound(&ledger, pattern, bound);
    for (uint32_t slot = 0; ledger.onward && slot < ledger.flow.walk.slots; slot++)
        free(ledger.onward[slot]);
    free((void *)ledger.onward);
    free(ledger.demand);
    free(ledger.received);
    free(ledger.chances);
    free(ledger.detoured);
    flow_free(&ledger.flow);
    return status;
}
