/* Tells a routing of the events that it follows, in an order that no partition can change. */
#include "sim/history.h"
#include "sim/stages.h"

static void announce_credits(Tile *tile, const Bag *bag)
{
    const weft_routing *routing = tile->sim->config.routing;
    size_t listed = list_events(tile, bag, EVENT_CREDIT), count = 0;
    Turn *turns = tile->worker->turns;
    for (size_t i = 0; i < listed; i++) {
        uint32_t id = ((const Signal *)turns[i].item)->target;
        Port *port = port_of(tile->blocks + id, tile->sim->block_mask);
        if (block_index(tile, port) < tile->router_blocks)
            turns[count++] = (Turn){.item = port, .key = id, .group = slot_of(tile, port)};
    }
    const Turn *ordered = order_turns(tile, count);
    for (size_t i = 0; i < count; i++) {
        weft_router view = view_of(tile, ordered[i].group);
        routing->hooks.credit_returned(routing, &view, ((const Port *)ordered[i].item)->index);
    }
}

static void announce_notices(Tile *tile, Bag *bag)
{
    const weft_routing *routing = tile->sim->config.routing;
    size_t count = routing->hooks.notice_received ? list_events(tile, bag, EVENT_NOTICE) : 0;
    for (Turn *turn = tile->worker->turns; turn < tile->worker->turns + count; turn++) {
        const Note *note = turn->item;
        turn->group = note->signal.target;
        turn->key = (uint64_t)note->notice.sender << 32 | note->sequence;
    }
    const Turn *ordered = order_turns(tile, count);
    for (size_t i = 0; i < count; i++) {
        weft_router view = view_of(tile, ordered[i].group);
        routing->hooks.notice_received(routing, &view, &((const Note *)ordered[i].item)->notice);
    }
    for (Span span = bag_empty(bag); span.chunk;)
        span = span_next(&tile->worker->pool, span);
}

void run_opening_hooks(Tile *tile, Slot *slot)
{
    const weft_routing *routing = tile->sim->config.routing;
    if (tile->history)
        open_history(tile, &slot->bags[EVENT_CREDIT]);
    if (routing->hooks.tick && tile->now % routing->tick_period == 0) {
        for (uint32_t i = 0; i < tile->slots; i++) {
            weft_router view = view_of(tile, i);
            routing->hooks.tick(routing, &view);
        }
    }
    if (routing->hooks.credit_returned && slot->bags[EVENT_CREDIT].end)
        announce_credits(tile, &slot->bags[EVENT_CREDIT]);
    if (slot->bags[EVENT_NOTICE].end)
        announce_notices(tile, &slot->bags[EVENT_NOTICE]);
}

typedef void PacketHook(const weft_routing *, weft_router *, weft_packet *, uint32_t, uint32_t);

static void announce_packet(Tile *tile, PacketHook *hook, InputVc *vc, const Port *output)
{
    if (!hook)
        return;
    weft_router view = view_of(tile, slot_of(tile, vc));
    hook(tile->sim->config.routing, &view, front_packet(tile, vc),
         port_of(vc, tile->sim->block_mask)->index, output->index);
}

void announce_launch(Tile *tile, const Port *endpoint_port, const weft_packet *packet)
{
    const weft_routing *routing = tile->sim->config.routing;
    uint32_t input = partner_id(&endpoint_port->vcs[0].output, endpoint_port->to_downstream);
    weft_router view = view_around(tile, port_of(tile->blocks + input, tile->sim->block_mask));
    routing->foresee(routing, &view, packet);
}

void announce_head(Tile *tile, InputVc *vc, const Port *output)
{
    announce_packet(tile, tile->sim->config.routing->hooks.head_routed, vc, output);
}

void announce_tail(Tile *tile, InputVc *vc, const Port *output)
{
    announce_packet(tile, tile->sim->config.routing->hooks.tail_left, vc, output);
}

uint32_t announce_flit(Tile *tile, const InputVc *vc, const Port *output, uint64_t departure)
{
    const weft_routing *routing = tile->sim->config.routing;
    if (!routing->hooks.flit_sent)
        return 0;
    weft_router view = view_of(tile, slot_of(tile, vc));
    return routing->hooks.flit_sent(routing, &view, port_of(vc, tile->sim->block_mask)->index,
                                    output->index, departure);
}

void publish_snapshot(Tile *tile)
{
    const Sim *sim = tile->sim;
    const weft_routing *routing = sim->config.routing;
    if (tile->history)
        update_history(tile);
    for (uint32_t slot = 0; slot < tile->slots; slot++) {
        weft_router view = view_of(tile, slot);
        uint16_t *entries = snapshot_entries(tile, view.id, slot);
        for (uint32_t port = 0; port < sim->radix.value; port++)
            entries[port] = routing->hooks.publish(routing, &view, port);
    }
}
