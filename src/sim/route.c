/* The routing stage: heads become requests for an output. weft/routing.h gives the rules. */
#include "core/random.h"
#include "sim/stages.h"
#include "topology/topology.h"

static void make_plan(Tile *tile, const Port *input, weft_packet *packet)
{
    const weft_routing *routing = tile->sim->config.routing;
    weft_router view = view_around(tile, input);
    routing->descriptor->plan(routing, &view, packet);
}

/* Lets the routing plan, and joins the leg that ends here to the next. */
HOT void follow_plan(Tile *tile, const weft_routing *routing, const Port *input,
                     weft_packet *packet, bool replans)
{
    if (packet->hops == 0 || (replans && routing->phases[packet->phase].replans))
        make_plan(tile, input, packet);
    const weft_phase *phase = &routing->phases[packet->phase];
    if ((packet->target == input->router) & phase->to_waypoint) {
        packet->phase = phase->then;
        packet->target = topology_ejection(routing->topology, packet->destination).router;
    }
}

HOT unsigned find_candidates(const weft_routing *routing, const Port *input,
                             const weft_packet *packet, weft_hop *hops)
{
    weft_position at = {input->router, input->index, packet->target, packet->phase};
    return routing->descriptor->candidates(routing, &at, hops);
}

unsigned candidates_of(Tile *tile, const InputVc *vc)
{
    return find_candidates(tile->sim->config.routing, port_of(vc, tile->sim->block_mask),
                           front_packet(tile, vc), tile->worker->hops);
}

static unsigned choose_hop(Tile *tile, const InputVc *vc, const weft_hop *hops, unsigned count)
{
    const SimConfig *config = &tile->sim->config;
    const weft_packet *packet = front_packet(tile, vc);
    if (!config->routing->descriptor->choose)
        return weft_random_below(random_for_packet(config->seed, RANDOM_ALLOCATION, packet, 0),
                                 count);
    weft_router view = view_of(tile, slot_of(tile, vc));
    return config->routing->descriptor->choose(config->routing, &view, packet, hops, count);
}

HOT void take_hop(weft_packet *packet, weft_hop hop)
{
    packet->phase = hop.phase;
    packet->detoured |= hop.detour;
}

HOT void route_each(Tile *tile, Request *request, bool simple, bool announces)
{
    const Sim *sim = tile->sim;
    const weft_routing *routing = sim->config.routing;
    const bool plans = routing->descriptor->plan != NULL;
    weft_hop *hops = tile->worker->hops;
    InputVc **end = tile->heads.items + tile->heads.count;
    for (InputVc **head = tile->heads.items; head < end; head++, request++) {
        InputVc *vc = request->vc = *head;
        const Port *input = port_of(vc, sim->block_mask);
        weft_packet *packet = front_packet(tile, vc);
        if (plans)
            follow_plan(tile, routing, input, packet, !simple);
        request->chooses_again = false;
        if (packet->target == input->router) {
            request->output = sibling_port(
                sim, input, topology_ejection(sim->topology, packet->destination).port);
            request->vcs = sim->eject_masks[packet->kind][packet->phase];
        } else if (!simple && routing->adaptive_sets) {
            request->chooses_again = true;
            request->known_count = 0;
            continue;
        } else {
            unsigned count = find_candidates(routing, input, packet, hops);
            const weft_hop *hop = count > 1 ? &hops[choose_hop(tile, vc, hops, count)] : hops;
            request->output = sibling_port(sim, input, hop->port);
            request->vcs = sim->vc_masks[packet->kind][hop->vc_set];
            take_hop(packet, *hop);
        }
        if (announces) {
            weft_router view = view_around(tile, input);
            routing->hooks.head_routed(routing, &view, packet, input->index,
                                       request->output->index);
        }
    }
}

void route_heads(Tile *tile)
{
    const Sim *sim = tile->sim;
    uint32_t delay = sim->config.router.route_delay;
    size_t pending =
        tile->heads.count + tile->routing.count + tile->requests.count + tile->granting.count;
    if (RARELY(pending > tile->request_room))
        grow_requests(tile, pending);
    RequestList *list = delay > 1 ? &tile->routing : &tile->requests;
    Request *requests = list->items + list->count;
    if (sim->ordered)
        order_vcs(tile, &tile->heads);
    bool announces = sim->config.routing->hooks.head_routed != NULL;
    if (!sim->simple_routing)
        route_each(tile, requests, false, announces);
    else if (announces)
        route_each(tile, requests, true, true);
    else
        route_each(tile, requests, true, false);
    for (size_t i = 0; delay > 1 && i < tile->heads.count; i++)
        requests[i].due = (uint32_t)tile->now + delay - 1;
    list->count += tile->heads.count;
    tile->heads.count = 0;
}

void finish_slow_routing(Tile *tile)
{
    RequestList *routing = &tile->routing;
    for (size_t i = routing->count; i-- > 0;) {
        if (routing->items[i].due == (uint32_t)tile->now) {
            tile->requests.items[tile->requests.count++] = routing->items[i];
            routing->items[i] = routing->items[--routing->count];
        }
    }
}

unsigned open_candidates(Tile *tile, Request *request, uint32_t *open)
{
    const Sim *sim = tile->sim;
    const InputVc *vc = request->vc;
    weft_hop *kept = tile->worker->hops;
    const weft_hop *hops = request->known;
    unsigned count = request->known_count;
    if (count == 0) {
        count = candidates_of(tile, vc);
        hops = kept;
        if (count <= KNOWN_HOPS) {
            memcpy(request->known, hops, sizeof request->known);
            request->known_count = (uint8_t)count;
        }
    }
    const Port *input = port_of(vc, sim->block_mask);
    const uint32_t *masks = sim->vc_masks[front_packet(tile, vc)->kind];
    unsigned kept_count = 0;
    bool kept_adaptive = false;
    for (const weft_hop *hop = hops; hop < hops + count; hop++) {
        const Port *output = sibling_port(sim, input, hop->port);
        uint32_t vcs = masks[hop->vc_set] & ~output->held;
        bool adaptive = is_adaptive(sim, *hop);
        if (!vcs || (kept_adaptive && !adaptive))
            continue;
        vcs = open_vcs(output, vcs, room_needed(tile, vc, output, adaptive));
        if (!vcs)
            continue;
        if (adaptive && !kept_adaptive)
            kept_count = 0;
        kept_adaptive = adaptive;
        open[kept_count] = vcs;
        kept[kept_count++] = *hop;
    }
    return kept_count;
}

/* Leaves in the request only VCs that it can be granted now. */
static void choose_open_hop(Tile *tile, Request *request)
{
    const Sim *sim = tile->sim;
    Port *input = port_of(request->vc, sim->block_mask);
    const weft_hop *hops = tile->worker->hops;
    uint32_t open[WEFT_MAX_HOPS];
    unsigned count = open_candidates(tile, request, open);
    if (count == 0) {
        request->output = input;
        request->vcs = 0;
        return;
    }
    unsigned chosen = count > 1 ? choose_hop(tile, request->vc, hops, count) : 0;
    request->hop = hops[chosen];
    request->output = sibling_port(sim, input, request->hop.port);
    request->vcs = open[chosen];
}

void choose_again(Tile *tile)
{
    Request *requests = tile->requests.items;
    size_t count = tile->requests.count;
    const Turn *ordered = NULL;
    if (tile->sim->ordered) {
        Turn *turns = open_turns(tile, count);
        for (size_t i = 0; i < count; i++)
            turns[i] = (Turn){.item = &requests[i],
                              .key = (uintptr_t)requests[i].vc,
                              .group = slot_of(tile, requests[i].vc)};
        ordered = order_turns(tile, count);
    }
    for (size_t i = 0; i < count; i++) {
        Request *request = ordered ? ordered[i].item : &requests[i];
        if (request->chooses_again)
            choose_open_hop(tile, request);
    }
}

void commit_hop(Tile *tile, const Request *request)
{
    take_hop(front_packet(tile, request->vc), request->hop);
}
