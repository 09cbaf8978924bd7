/* Sources put flits on their injection links: one a link and cycle, and one packet at a time for
   each class. At an endpoint's end of a link, `last_vc` goes round the VCs, and `last_input` round
   the classes. */
#include "sim/stages.h"

/* The VC that the source's next flit can take now, or NULL. */
HOT OutputVc *sendable_vc(const Tile *tile, const Source *source)
{
    if (source->vc)
        return source->vc->credits ? source->vc : NULL;
    const Sim *sim = tile->sim;
    Port *port = source->port;
    uint32_t room = (uint32_t)later_of(room_for(tile, port, source->packet.flits, false), 1);
    for (uint32_t open = sim->vc_masks[source->packet.kind][WEFT_ANY_VC] & ~port->held; open;) {
        unsigned index = next_vc_after(open, port->last_vc);
        if (port->vcs[index].output.credits >= room)
            return &port->vcs[index].output;
        open &= ~(1U << index);
    }
    return NULL;
}

/* The event for a flit on an injection link, which never leaves the tile. */
HOT void *post_flit(Tile *tile, const Port *port, const OutputVc *vc, EventKind kind)
{
    const Sim *sim = tile->sim;
    uint32_t target = partner_id(vc, port->to_downstream);
    if (RARELY(sim->paced)) {
        uint64_t departure = sim->slow_links
                                 ? pace_flit(&tile->paces[block_index(tile, port)], tile->now)
                                 : tile->now;
        return post_event(tile, THIS_TILE, kind, target, departure + port->flit_delay);
    }
    Slot *slot = tile->ahead[(tile->now & sim->wheel_mask) + port->flit_delay];
    Signal *signal = bag_push(&tile->worker->pool, &slot->bags[kind], event_size(sim, kind));
    signal->target = target;
    return signal;
}

HOT void send_flit(Tile *tile, Source *source, OutputVc *vc)
{
    const Sim *sim = tile->sim;
    Port *port = source->port;
    if (source->vc) {
        post_flit(tile, port, vc, EVENT_BODY);
    } else {
        Parcel *parcel = post_flit(tile, port, vc, EVENT_HEAD);
        launch_packet(tile, source, &parcel->packet);
        port->held |= 1U << vc->index;
        port->last_vc = vc->index;
        source->vc = vc;
    }
    if (sim->config.probes.flit_latency && is_measured(sim, &source->packet))
        tile->worker->departures[TO_TIMED_SINK + source->traffic_class] -= tile->now;
    vc->credits--;
    if (--source->unsent == 0) {
        port->held &= ~(1U << vc->index);
        source->vc = NULL;
    }
}

/* Sends a flit, or with several classes only makes sure that each source has a packet. */
HOT void visit_sources(Tile *tile, bool sends)
{
    uint32_t *awake = tile->awake.items, *kept = awake;
    for (const uint32_t *end = awake + tile->awake.count; awake < end; awake++) {
        Source *source = &tile->sources[*awake];
        if (source->unsent == 0 && !take_packet(tile, source))
            continue;
        *kept++ = *awake;
        OutputVc *vc = sends && source->unsent ? sendable_vc(tile, source) : NULL;
        if (vc)
            send_flit(tile, source, vc);
    }
    tile->awake.count = (size_t)(kept - tile->awake.items);
}

/* The higher priority wins, then the next class in turn. Where packets keep the switch, a class
   in the middle of one keeps the link. */
static uint64_t class_rank(const Tile *tile, const Source *source)
{
    const Sim *sim = tile->sim;
    const Port *port = source->port;
    bool keeps =
        sim->config.router.hold_switch && source->vc && port->last_input == source->traffic_class;
    uint64_t priority = packet_priority(tile, &source->packet, (uint32_t)tile->now);
    return priority << 9 | (keeps ? 256 : rank8(port->last_input, source->traffic_class));
}

static void share_links(Tile *tile)
{
    Turn *winners = open_turns(tile, tile->awake.count);
    const uint32_t base = open_claims(tile, tile->awake.count);
    uint32_t count = 0;
    for (size_t i = 0; i < tile->awake.count; i++) {
        Source *source = &tile->sources[tile->awake.items[i]];
        if (!source->unsent || !sendable_vc(tile, source))
            continue;
        Turn bid = {.item = source, .key = class_rank(tile, source)};
        if (source->port->claim < base) {
            source->port->claim = base + count;
            winners[count++] = bid;
        } else if (bid.key > winners[source->port->claim - base].key) {
            winners[source->port->claim - base] = bid;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        Source *source = winners[i].item;
        OutputVc *vc = sendable_vc(tile, source);
        source->port->last_input = source->traffic_class;
        if (vc)
            send_flit(tile, source, vc);
    }
}

void inject_flits(Tile *tile)
{
    tile->last_event = later_of(tile->last_event, tile->now + tile->sim->longest_delay);
    if (tile->sim->config.class_count == 1) {
        visit_sources(tile, true);
    } else {
        visit_sources(tile, false);
        share_links(tile);
    }
}
