/* The winners cross the switch: each returns a credit upstream and sends a flit downstream. */
#include "sim/history.h"
#include "sim/stages.h"
#include "topology/topology.h"

/* What a variant of the loop must handle. It is a constant wherever the loop is inlined. */
typedef enum Variant {
    CUT = 1 << 0,     /* links may leave the tile */
    PACED = 1 << 1,   /* flits may queue for a link, or outrun the wheel */
    WATCHED = 1 << 2, /* hooks or probes follow each flit */
    SORTED = 1 << 3,  /* heads and tails are set aside for loops of their own, which spares the
                         processor guessing at each flit */
    EARLY = 1 << 4    /* credits matter only when they run out */
} Variant;

/* What one step's moves share. A copy can live in registers, as the tile's fields cannot. */
typedef struct Crossing {
    Tile *tile;
    Worker *worker;
    char *blocks;
    uintptr_t block_mask;
    uint64_t flits_ready, credits_ready; /* when they can go on the wire */
    Slot **flits_ahead, **credits_ahead; /* the wheel's slots from those cycles on */
    Variant variant;
} Crossing;

/* One direction of a port's link, for an event that goes on the wire in cycle `departure`. */
typedef struct Wire {
    uint16_t tile, delay;
    uint64_t departure;
    Slot **ahead;
} Wire;

/* Like post_event, with only the checks that the variant needs. */
HOT void *send_event(const Crossing *crossing, Wire wire, EventKind kind, size_t size,
                     uint32_t target)
{
    Tile *tile = crossing->tile;
    uint64_t due = wire.departure + wire.delay;
    Slot *slot;
    if (crossing->variant & PACED) {
        tile->last_event = later_of(tile->last_event, due);
        slot = RARELY(due - tile->now > tile->sim->wheel_mask)
                   ? &tile->far
                   : tile->ahead[due & tile->sim->wheel_mask];
    } else {
        slot = wire.ahead[wire.delay];
    }
    if (crossing->variant & CUT && wire.tile != THIS_TILE)
        slot = &crossing->worker->outbox[wire.tile];
    Signal *signal = bag_push(&crossing->worker->pool, &slot->bags[kind], size);
    signal->target = target;
    if (crossing->variant & (CUT | PACED))
        signal->due = (uint32_t)due;
    return signal;
}

HOT void *send_flit(const Crossing *crossing, const OutputVc *output, uint64_t departure,
                    EventKind kind, size_t size)
{
    const Port *port = port_of(output, crossing->block_mask);
    Wire wire = {port->downstream_tile, port->flit_delay, departure, crossing->flits_ahead};
    return send_event(crossing, wire, kind, size, partner_id(output, port->to_downstream));
}

/* The credits of one step share a message, and one message leaves in a cycle. */
HOT uint64_t pace_credit(Pace *pace, uint64_t ready, uint64_t step)
{
    if (pace->credit_step != step)
        pace->credit_free = later_of(pace->credit_free, ready) + 1;
    pace->credit_step = step;
    return pace->credit_free - 1;
}

/* A sender that cannot run out while a credit is on the wire may as well have it at once. */
HOT bool hand_credit_over(const Crossing *crossing, const InputVc *vc, const Port *port)
{
    if (crossing->variant & CUT && port->upstream_tile != THIS_TILE)
        return false;
    OutputVc *sender = (OutputVc *)(crossing->blocks + partner_id(vc, port->to_upstream));
    if (RARELY(sender->credits < port->credit_delay))
        return false;
    sender->credits++;
    return true;
}

HOT void return_credit(const Crossing *crossing, const InputVc *vc, uint32_t held_back)
{
    Tile *tile = crossing->tile;
    const Port *port = port_of(vc, crossing->block_mask);
    if (crossing->variant & EARLY && hand_credit_over(crossing, vc, port))
        return;
    Wire wire = {port->upstream_tile, port->credit_delay, crossing->credits_ready,
                 crossing->credits_ahead};
    if (crossing->variant & PACED)
        wire.departure =
            pace_credit(&tile->paces[block_index(tile, port)], wire.departure, tile->step) +
            held_back;
    send_event(crossing, wire, EVENT_CREDIT, sizeof(Signal), partner_id(vc, port->to_upstream));
}

void post_delivery(Tile *tile, const Port *port, const Record *record, uint64_t due)
{
    const Sim *sim = tile->sim;
    Address home = address_here(tile, port);
    if (RARELY(sim->delivers_elsewhere)) {
        weft_attachment entry = topology_injection(sim->topology, record->packet.destination);
        home = address_of(sim, entry.router, 0, entry.port);
    }
    Parcel *parcel =
        post_event(tile, tile_as_seen_from(tile, home.tile), EVENT_DELIVERY, home.id, due);
    copy_packet(&parcel->packet, &record->packet, sim->delivery_size);
}

/* A sink's port counts its delay up to the credit's return; the flit arrives halfway. */
HOT uint64_t sink_delay(const Sim *sim, const Port *port)
{
    return (port->flit_delay - sim->config.router.credit_delay) / 2;
}

/* The target has served its purpose, so it now keeps the head's arrival. */
static void eject_head(Tile *tile, weft_packet *packet, OutputVc *output, uint64_t departure)
{
    const Sim *sim = tile->sim;
    uint64_t delay = sink_delay(sim, port_of(output, sim->block_mask));
    packet->target = (uint32_t)(departure + delay);
    output->leads = TO_SINK;
    if (sim->config.probes.flit_latency && is_measured(sim, packet)) {
        output->leads = (uint8_t)(TO_TIMED_SINK + class_of(sim, packet));
        tile->worker->departures[output->leads] += departure + packet->flits * delay;
    }
}

/* A sink answers each flit with a credit. */
HOT void send_head(const Crossing *crossing, InputVc *vc, uint64_t departure)
{
    Tile *tile = crossing->tile;
    OutputVc *output = output_of(vc);
    weft_packet *packet = front_packet(tile, vc);
    vc->unsent = packet->flits;
    if (output->leads != TO_ROUTER) {
        eject_head(tile, packet, output, departure);
        send_flit(crossing, output, departure, EVENT_CREDIT, sizeof(Signal));
        return;
    }
    size_t size = tile->sim->record_size;
    Parcel *parcel = send_flit(crossing, output, departure, EVENT_HEAD, size);
    copy_packet(&parcel->packet, packet, size);
    parcel->packet.hops = (uint16_t)(packet->hops + (packet->hops < UINT16_MAX));
}

HOT void send_body(const Crossing *crossing, const OutputVc *output, uint64_t departure)
{
    EventKind kind = output->leads == TO_ROUTER ? EVENT_BODY : EVENT_CREDIT;
    crossing->worker->departures[output->leads] += departure;
    send_flit(crossing, output, departure, kind, sizeof(Signal));
}

HOT void finish_packet(const Crossing *crossing, InputVc *vc, uint64_t departure)
{
    Tile *tile = crossing->tile;
    OutputVc *output = output_of(vc);
    Port *port = port_of(output, crossing->block_mask);
    if (crossing->variant & WATCHED)
        announce_tail(tile, vc, port);
    if (output->leads != TO_ROUTER)
        post_delivery(tile, port, record_at(tile, vc->first),
                      departure + sink_delay(tile->sim, port) - 1);
    release_vcs(tile, vc, output, port);
}

/* What every flit does. Returns the cycle in which it goes on the wire. */
HOT uint64_t leave_buffer(const Crossing *crossing, InputVc *vc, OutputVc *output)
{
    Tile *tile = crossing->tile;
    Port *from = port_of(vc, crossing->block_mask), *to = port_of(output, crossing->block_mask);
    from->last_vc = (uint8_t)input_index(vc);
    from->last_output = to->index;
    to->last_input = from->index;
    uint64_t departure = crossing->flits_ready;
    uint32_t held_back = 0;
    if (crossing->variant & PACED)
        departure = pace_flit(&tile->paces[block_index(tile, to)], departure);
    if (crossing->variant & WATCHED) {
        watch_flit(tile, vc, to);
        held_back = announce_flit(tile, vc, to, departure);
    }
    return_credit(crossing, vc, held_back);
    return departure;
}

/* Whether the VC has another flit and a credit for it. */
HOT bool spend_flit(InputVc *vc, OutputVc *output)
{
    bool has_flit = --vc->flits != 0, has_credit = --output->credits != 0;
    return has_flit & has_credit;
}

HOT void move_in_turn(const Crossing *crossing, InputVc **winner, InputVc **end)
{
    VcList *ready = &crossing->tile->ready;
    for (; winner < end; winner++) {
        InputVc *vc = *winner;
        OutputVc *output = output_of(vc);
        uint64_t departure = leave_buffer(crossing, vc, output);
        if (vc->unsent == 0)
            send_head(crossing, vc, departure);
        else
            send_body(crossing, output, departure);
        bool has_more = spend_flit(vc, output);
        if (--vc->unsent == 0) {
            finish_packet(crossing, vc, departure);
        } else {
            ready->items[ready->count] = vc;
            ready->count += has_more;
        }
    }
}

/* Moves only heads or only other flits, and adds to `tails` the VCs whose packets have gone. */
HOT InputVc **move_alike(const Crossing *crossing, InputVc **movers, InputVc **end, bool heads,
                         InputVc **tails)
{
    VcList *ready = &crossing->tile->ready;
    InputVc **still_ready = ready->items + ready->count;
    for (; movers < end; movers++) {
        /* Both lists take the VC now, and keep it below if it belongs there. */
        InputVc *vc = *movers;
        *tails = *still_ready = vc;
        OutputVc *output = output_of(vc);
        uint64_t departure = leave_buffer(crossing, vc, output);
        if (heads)
            send_head(crossing, vc, departure);
        else
            send_body(crossing, output, departure);
        size_t is_tail = --vc->unsent == 0;
        tails += is_tail;
        still_ready += (size_t)spend_flit(vc, output) & ~is_tail;
    }
    ready->count = (size_t)(still_ready - ready->items);
    return tails;
}

/* The winners' list is reused as it is read: first for the flits behind heads, then for tails. */
HOT void move_sorted(const Crossing *crossing, InputVc **winners, InputVc **end)
{
    InputVc **heads = crossing->worker->winning_heads, **bodies = winners, **tails = winners;
    size_t count = (size_t)(end - winners), head_count = 0;
    for (size_t i = 0; i < count; i++) {
        InputVc *vc = winners[i];
        heads[head_count] = bodies[i - head_count] = vc;
        head_count += vc->unsent == 0;
    }
    InputVc **tails_end = move_alike(crossing, bodies, end - head_count, false, tails);
    tails_end = move_alike(crossing, heads, heads + head_count, true, tails_end);
    for (; tails < tails_end; tails++)
        finish_packet(crossing, *tails, crossing->flits_ready);
}

/* Out of line, or the compiler keeps the parts of these sums in registers that the loops need. */
__attribute__((noinline)) static Crossing open_crossing(Tile *tile, bool last_step)
{
    const Sim *sim = tile->sim;
    uint32_t crossbar = sim->config.router.crossbar_delay;
    uint64_t granted = tile->now + sim->switch_delay - 1;
    uint64_t crossed = granted + crossbar - (crossbar > 0 && !last_step);
    return (Crossing){.tile = tile,
                      .worker = tile->worker,
                      .blocks = tile->blocks,
                      .block_mask = sim->block_mask,
                      .flits_ready = crossed,
                      .credits_ready = granted,
                      .flits_ahead = tile->ahead + (crossed & sim->wheel_mask),
                      .credits_ahead = tile->ahead + (granted & sim->wheel_mask)};
}

HOT void move_each(Tile *tile, bool last_step, Variant variant)
{
    Crossing crossing = open_crossing(tile, last_step);
    crossing.variant = variant;
    InputVc **winners = tile->worker->winners.items, **end = winners + tile->worker->winners.count;
    if (RARELY(tile->history))
        log_moves(tile, winners, (size_t)(end - winners), crossing.flits_ready);
    if (variant & SORTED)
        move_sorted(&crossing, winners, end);
    else
        move_in_turn(&crossing, winners, end);
}

HOT void move_unhindered(Tile *tile, bool last_step, Variant variant)
{
    if (tile->sim->mostly_heads)
        move_each(tile, last_step, variant | CUT);
    else if (tile->sim->partition.tiles > 1)
        move_each(tile, last_step, variant | CUT | SORTED);
    else
        move_each(tile, last_step, variant | SORTED);
}

void move_flits(Tile *tile, bool last_step)
{
    const Sim *sim = tile->sim;
    Worker *worker = tile->worker;
    worker->flit_hops += worker->winners.count;
    tile->last_event = later_of(tile->last_event, tile->now + sim->longest_delay);
    if (sim->orders_moves)
        order_vcs(tile, &worker->winners);
    if (sim->watched)
        move_each(tile, last_step, CUT | PACED | WATCHED);
    else if (sim->paced)
        move_each(tile, last_step, CUT | PACED);
    else if (sim->early_credits)
        move_unhindered(tile, last_step, EARLY);
    else
        move_unhindered(tile, last_step, 0);
    worker->winners.count = 0;
}
