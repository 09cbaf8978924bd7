/* One cycle of the ideal router that the queueing model describes: routing takes no time, only
   channels are contended, a VC has one owner until the tail leaves its buffer, and flits vanish
   on crossing their last channel.

   An endpoint's end of its injection link serves as a router with one output: each of its input
   VCs holds a whole packet and sends into the output VC beside it. */
#include "core/random.h"
#include "sim/history.h"
#include "sim/stages.h"
#include "topology/topology.h"

static void open_channel(Tile *tile, InputVc *vc, Port *port, unsigned index, bool last)
{
    OutputVc *output = &port->vcs[index].output;
    port->held |= 1U << index;
    output->leads = last ? TO_SINK : TO_ROUTER;
    connect_vcs(vc, output);
    tile->ready.items[tile->ready.count++] = vc;
}

static bool start_packet(Tile *tile, Source *source)
{
    const Sim *sim = tile->sim;
    Port *port = source->port;
    uint32_t open =
        open_vcs(port, sim->vc_masks[source->packet.kind][WEFT_ANY_VC], buffer_of(tile, port));
    if (!open)
        return false;
    unsigned index = (unsigned)__builtin_ctz(open);
    InputVc *vc = &port->vcs[index].input;
    weft_packet *packet = &append_record(tile, &vc->first, &vc->last)->packet;
    launch_packet(tile, source, packet);
    vc->flits = packet->flits;
    source->unsent = 0;
    open_channel(tile, vc, port, index,
                 packet->target == topology_injection(sim->topology, packet->source).router);
    return true;
}

static bool has_packet(Tile *tile, Source *source)
{
    if (!source->unsent)
        take_packet(tile, source);
    return source->unsent != 0;
}

static void start_packets(Tile *tile)
{
    size_t count = tile->awake.count;
    Turn *turns = open_turns(tile, count);
    for (size_t i = 0; i < count; i++) {
        Source *source = &tile->sources[tile->awake.items[i]];
        turns[i] = (Turn){
            .item = source, .key = (uintptr_t)source, .group = source->first_block % tile->slots};
    }
    /* The classes of one endpoint compete for its VCs, so their order must be fixed. */
    const Turn *ordered = tile->sim->config.class_count > 1 ? order_turns(tile, count) : turns;
    tile->awake.count = 0;
    for (size_t i = 0; i < count; i++) {
        Source *source = ordered[i].item;
        while (has_packet(tile, source) && start_packet(tile, source))
            continue;
        if (source->awake)
            tile->awake.items[tile->awake.count++] = (uint32_t)(source - tile->sources);
    }
}

static uint32_t draw_below(const Tile *tile, const InputVc *vc, uint32_t count)
{
    if (count == 1)
        return 0;
    return weft_random_below(
        random_for_packet(tile->sim->config.seed, RANDOM_ALLOCATION, front_packet(tile, vc), 1),
        count);
}

static uint32_t nth_vc(uint32_t vcs, uint32_t n)
{
    for (; n > 0; n--)
        vcs &= vcs - 1;
    return vcs & -vcs;
}

/* Narrows a request to one VC, drawn from all those that its candidates have open. */
static bool draw_hop(Tile *tile, Request *request)
{
    const Sim *sim = tile->sim;
    uint32_t open[WEFT_MAX_HOPS], total = 0;
    unsigned count = open_candidates(tile, request, open);
    for (unsigned i = 0; i < count; i++)
        total += count_ones(open[i]);
    uint32_t drawn = total ? draw_below(tile, request->vc, total) : 0;
    for (unsigned i = 0; i < count; drawn -= count_ones(open[i++])) {
        if (drawn < count_ones(open[i])) {
            request->hop = tile->worker->hops[i];
            request->output =
                sibling_port(sim, port_of(request->vc, sim->block_mask), request->hop.port);
            request->vcs = nth_vc(open[i], drawn);
            commit_hop(tile, request);
            announce_head(tile, request->vc, request->output);
            return true;
        }
    }
    return false;
}

static bool ends_route(const Tile *tile, const Request *request)
{
    const Sim *sim = tile->sim;
    const weft_packet *packet = front_packet(tile, request->vc);
    weft_link link =
        topology_output(sim->topology, request->output->router, request->output->index);
    return link.kind == WEFT_ENDPOINT_LINK ||
           (link.peer == packet->target && !sim->config.routing->phases[packet->phase].to_waypoint);
}

/* Narrows a request whose output is settled to one of its idle VCs. */
static bool draw_vc(const Tile *tile, Request *request)
{
    uint32_t idle = open_vcs(request->output, request->vcs, buffer_of(tile, request->output));
    if (idle)
        request->vcs = nth_vc(idle, draw_below(tile, request->vc, count_ones(idle)));
    return idle != 0;
}

static void try_request(Tile *tile, Request *request)
{
    if (request->chooses_again ? draw_hop(tile, request) : draw_vc(tile, request))
        open_channel(tile, request->vc, request->output, (unsigned)__builtin_ctz(request->vcs),
                     ends_route(tile, request));
}

/* In each router, the head that has waited longest goes first. */
static void grant_vcs(Tile *tile)
{
    RequestList *requests = &tile->requests;
    Turn *turns = open_turns(tile, requests->count);
    for (size_t i = 0; i < requests->count; i++) {
        const InputVc *vc = requests->items[i].vc;
        turns[i] = (Turn){.item = &requests->items[i],
                          .key = cycle_before(tile->now, record_at(tile, vc->first)->since) << 16 |
                                 vc_number(port_of(vc, tile->sim->block_mask), input_index(vc)),
                          .group = slot_of(tile, vc)};
    }
    const Turn *ordered = order_turns(tile, requests->count);
    for (size_t i = 0; i < requests->count; i++)
        try_request(tile, ordered[i].item);
    for (size_t i = requests->count; i-- > 0;)
        if (requests->items[i].vc->output)
            requests->items[i] = requests->items[--requests->count];
}

static void send_flit(Tile *tile, InputVc *vc, Port *port, bool from_router)
{
    const Sim *sim = tile->sim;
    OutputVc *output = output_of(vc);
    uint32_t target = partner_id(output, port->to_downstream);
    uint64_t due = tile->now + port->flit_delay;
    if (vc->unsent == 0) {
        weft_packet *packet = front_packet(tile, vc);
        vc->unsent = packet->flits;
        if (from_router && !tile->to_endpoint[block_index(tile, port)] && packet->hops < UINT16_MAX)
            packet->hops++;
        if (output->leads == TO_SINK) {
            packet->target = (uint32_t)due;
        } else {
            Parcel *parcel = post_event(tile, port->downstream_tile, EVENT_HEAD, target, due);
            copy_packet(&parcel->packet, packet, sim->record_size);
        }
    } else if (output->leads == TO_ROUTER) {
        post_event(tile, port->downstream_tile, EVENT_BODY, target, due);
    }
    output->credits = (uint16_t)(output->credits - (output->leads == TO_ROUTER));
}

static void return_credit(Tile *tile, const InputVc *vc, const Port *to)
{
    const Port *from = port_of(vc, tile->sim->block_mask);
    uint64_t due = tile->now + from->credit_delay;
    if (RARELY(tile->sim->watched)) {
        watch_flit(tile, vc, to);
        due += announce_flit(tile, vc, to, tile->now);
    }
    post_event(tile, from->upstream_tile, EVENT_CREDIT, partner_id(vc, from->to_upstream), due);
}

static void finish_packet(Tile *tile, InputVc *vc, Port *to, bool from_router)
{
    OutputVc *output = output_of(vc);
    if (from_router)
        announce_tail(tile, vc, to);
    if (output->leads == TO_SINK)
        post_delivery(tile, to, record_at(tile, vc->first), tile->now + to->flit_delay);
    release_vcs(tile, vc, output, to);
}

static void cross_channels(Tile *tile)
{
    const Sim *sim = tile->sim;
    VcList *winners = &tile->worker->winners;
    const char *endpoint_blocks = (const char *)block_at(tile, tile->router_blocks);
    if (sim->orders_moves)
        order_vcs(tile, winners);
    if (tile->history)
        log_moves(tile, winners->items, winners->count, tile->now);
    for (size_t i = 0; i < winners->count; i++) {
        InputVc *vc = winners->items[i];
        OutputVc *output = output_of(vc);
        Port *to = port_of(output, sim->block_mask);
        bool from_router = (const char *)vc < endpoint_blocks;
        to->last_input = output->index;
        /* A flit-hop is counted as a flit enters a router, so an ejection is none. */
        tile->worker->flit_hops += !(from_router && tile->to_endpoint[block_index(tile, to)]);
        if (from_router)
            return_credit(tile, vc, to);
        send_flit(tile, vc, to, from_router);
        vc->flits--;
        if (--vc->unsent == 0) {
            finish_packet(tile, vc, to, from_router);
        } else {
            tile->ready.items[tile->ready.count] = vc;
            tile->ready.count += vc->flits && output->credits;
        }
    }
}

void ideal_cycle(Tile *tile)
{
    const Sim *sim = tile->sim;
    Slot *slot = current_slot(tile);
    if (slot->bags[EVENT_DELIVERY].end)
        deliver_packets(tile, &slot->bags[EVENT_DELIVERY], tile->now);
    if (sim->opening_hooks)
        run_opening_hooks(tile, slot);
    receive_credits(tile, &slot->bags[EVENT_CREDIT]);
    receive_bodies(tile, &slot->bags[EVENT_BODY]);
    receive_heads(tile, &slot->bags[EVENT_HEAD]);
    ring_alarms(tile);
    if (tile->awake.count)
        start_packets(tile);
    if (tile->heads.count)
        route_heads(tile);
    if (tile->requests.count)
        grant_vcs(tile);
    if (sim->config.probes.vc_occupancy)
        sample_vc_occupancy(tile);
    if (tile->ready.count) {
        share_channels(tile);
        cross_channels(tile);
    }
}
