/* The winners cross the switch: each returns a credit upstream and sends a flit downstream. */
#include "sim/stages.h"
#include "topology/topology.h"

/* What one step's moves share. A copy lives in registers, which the tile's fields cannot. */
typedef struct Crossing {
    Tile *tile;
    ChunkPool *pool;
    Slot *wheel, *outbox;
    uintptr_t block_mask;
    uint64_t wheel_mask;
    uint64_t flits_ready, credits_ready; /* when they can go on the wire */
    bool paced;                          /* see Sim; both are constants wherever this is inlined */
    bool watched;
} Crossing;

HOT void *post(const Crossing *crossing, uint16_t to, EventKind kind, size_t size, uint32_t target,
               uint64_t due)
{
    Slot *slot = &crossing->wheel[due & crossing->wheel_mask];
    if (crossing->paced) {
        Tile *tile = crossing->tile;
        if (RARELY(due > tile->last_event))
            tile->last_event = due;
        if (RARELY(due - tile->now > crossing->wheel_mask))
            slot = &tile->far;
    }
    if (to != THIS_TILE)
        slot = &crossing->outbox[to];
    Signal *signal = bag_push(crossing->pool, &slot->bags[kind], size);
    signal->target = target;
    signal->due = (uint32_t)due;
    return signal;
}

/* The credits of one step share a message, and one message leaves in a cycle. */
HOT uint64_t pace_credit(Pace *pace, uint64_t ready, uint64_t step)
{
    if (pace->credit_step != step)
        pace->credit_free = later_of(pace->credit_free, ready) + 1;
    pace->credit_step = step;
    return pace->credit_free - 1;
}

void post_delivery(Tile *tile, const Port *port, const Record *record, uint64_t due)
{
    const Sim *sim = tile->sim;
    Address home = {tile->id, (uint32_t)((const char *)port - tile->blocks)};
    if (RARELY(sim->delivers_elsewhere)) {
        weft_attachment entry = topology_injection(sim->topology, record->packet.destination);
        home = address_of(sim, entry.router, 0, entry.port);
    }
    Parcel *parcel =
        post_event(tile, tile_as_seen_from(tile, home.tile), EVENT_DELIVERY, home.id, due);
    copy_packet(&parcel->packet, &record->packet, sim->record_size);
}

/* A sink's port counts its delay up to the credit's return; the flit arrives halfway. */
HOT uint64_t sink_delay(const Sim *sim, const Port *port)
{
    return (port->flit_delay - sim->config.router.credit_delay) / 2;
}

/* The target has served its purpose, so it now keeps the head's arrival. */
static void eject_head(Tile *tile, weft_packet *packet, const Port *port, OutputVc *output,
                       uint64_t departure)
{
    const Sim *sim = tile->sim;
    packet->target = (uint32_t)(departure + sink_delay(sim, port));
    output->leads = TO_SINK;
    if (sim->config.probes.flit_latency && is_measured(sim, packet)) {
        output->leads = (uint8_t)(TO_TIMED_SINK + class_of(sim, packet));
        tile->worker->departures[output->leads] += packet->flits * sink_delay(sim, port);
    }
}

HOT void send_flit(const Crossing *crossing, InputVc *vc, OutputVc *output, const Port *port,
                   uint64_t departure)
{
    Tile *tile = crossing->tile;
    uint32_t target = partner_id(output, port->to_downstream);
    uint64_t due = departure + port->flit_delay;
    if (vc->unsent == 0) {
        weft_packet *packet = front_packet(tile, vc);
        vc->unsent = packet->flits;
        if (output->leads == TO_ROUTER) {
            size_t size = tile->sim->record_size;
            Parcel *parcel = post(crossing, port->downstream_tile, EVENT_HEAD, size, target, due);
            copy_packet(&parcel->packet, packet, size);
            parcel->packet.hops = (uint16_t)(packet->hops + (packet->hops < UINT16_MAX));
            return;
        }
        eject_head(tile, packet, port, output, departure);
    }
    tile->worker->departures[output->leads] += departure;
    post(crossing, port->downstream_tile, output->leads == TO_ROUTER ? EVENT_BODY : EVENT_CREDIT,
         sizeof(Signal), target, due);
}

HOT void finish_packet(const Crossing *crossing, InputVc *vc, OutputVc *output, Port *port,
                       uint64_t departure)
{
    Tile *tile = crossing->tile;
    if (crossing->watched)
        announce_tail(tile, vc, port);
    if (output->leads != TO_ROUTER)
        post_delivery(tile, port, record_at(tile, vc->first),
                      departure + sink_delay(tile->sim, port) - 1);
    release_vcs(tile, vc, output, port);
}

HOT void move_each(Crossing crossing)
{
    Tile *tile = crossing.tile;
    const VcList *winners = &tile->worker->winners;
    InputVc **ready = tile->ready.items + tile->ready.count;
    for (InputVc **winner = winners->items, **end = winner + winners->count; winner < end;
         winner++) {
        InputVc *vc = *winner;
        OutputVc *output = output_of(vc);
        Port *from = port_of(vc, crossing.block_mask), *to = port_of(output, crossing.block_mask);
        from->last_vc = (uint8_t)input_index(vc);
        from->last_output = to->index;
        to->last_input = from->index;

        uint64_t departure = crossing.flits_ready, credit_departure = crossing.credits_ready;
        if (crossing.paced) {
            departure = pace_flit(&tile->paces[block_index(tile, to)], departure);
            credit_departure =
                pace_credit(&tile->paces[block_index(tile, from)], credit_departure, tile->step);
        }
        if (crossing.watched) {
            watch_flit(tile, vc, to);
            credit_departure += announce_flit(tile, vc, to, departure);
        }
        post(&crossing, from->upstream_tile, EVENT_CREDIT, sizeof(Signal),
             partner_id(vc, from->to_upstream), credit_departure + from->credit_delay);
        send_flit(&crossing, vc, output, to, departure);

        bool has_more = (--vc->flits != 0) & (--output->credits != 0);
        if (--vc->unsent == 0) {
            finish_packet(&crossing, vc, output, to, departure);
        } else {
            *ready = vc;
            ready += has_more;
        }
    }
    tile->ready.count = (size_t)(ready - tile->ready.items);
}

HOT Crossing crossing_of(Tile *tile, bool last_step, bool paced, bool watched)
{
    const Sim *sim = tile->sim;
    uint32_t crossbar = sim->config.router.crossbar_delay;
    uint64_t granted = tile->now + sim->switch_delay - 1;
    return (Crossing){.tile = tile,
                      .pool = &tile->worker->pool,
                      .wheel = tile->wheel,
                      .outbox = tile->worker->outbox,
                      .block_mask = sim->block_mask,
                      .wheel_mask = sim->wheel_mask,
                      .flits_ready = granted + crossbar - (crossbar > 0 && !last_step),
                      .credits_ready = granted,
                      .paced = paced,
                      .watched = watched};
}

void move_flits(Tile *tile, bool last_step)
{
    const Sim *sim = tile->sim;
    Worker *worker = tile->worker;
    if (worker->winners.count == 0)
        return;
    worker->flit_hops += worker->winners.count;
    tile->last_event = later_of(tile->last_event, tile->now + sim->longest_delay);
    if (sim->orders_moves)
        order_vcs(tile, &worker->winners);
    if (sim->watched)
        move_each(crossing_of(tile, last_step, true, true));
    else if (sim->paced)
        move_each(crossing_of(tile, last_step, true, false));
    else
        move_each(crossing_of(tile, last_step, false, false));
}
