/* Where packets come from. A source sleeps until its stream's next packet; what it has not yet
   sent stays implicit in the stream, so overload takes no memory. */
#include "core/random.h"
#include "sim/stages.h"
#include "topology/topology.h"

void wake_source(Tile *tile, Source *source)
{
    if (!source->awake)
        tile->awake.items[tile->awake.count++] = (uint32_t)(source - tile->sources);
    source->awake = true;
}

static void set_alarm(Tile *tile, Source *source)
{
    if (source->alarm_set || source->cursor.cycle >= tile->sim->sources_stop)
        return;
    uint32_t *list = &tile->alarms[source->cursor.cycle % ALARM_SLOTS];
    source->next_alarm = *list;
    source->alarm_set = true;
    *list = (uint32_t)(source - tile->sources) + 1;
}

void start_sources(Tile *tile)
{
    for (Source *source = tile->sources; source < tile->sources + tile->source_count; source++) {
        const SimClass *traffic = &tile->sim->config.classes[source->traffic_class];
        source->cursor.cycle = STREAM_NEVER;
        if (!traffic->stream)
            continue;
        stream_start(traffic->stream, source->endpoint, &source->cursor);
        if (traffic->batch)
            wake_source(tile, source);
        else
            set_alarm(tile, source);
    }
}

void ring_alarms(Tile *tile)
{
    for (uint32_t *link = &tile->alarms[tile->now % ALARM_SLOTS]; *link;) {
        Source *source = &tile->sources[*link - 1];
        if (source->cursor.cycle > tile->now) {
            link = &source->next_alarm;
            continue;
        }
        *link = source->next_alarm;
        source->alarm_set = false;
        wake_source(tile, source);
    }
}

uint64_t next_alarm(const Tile *tile)
{
    uint64_t next = STREAM_NEVER;
    for (uint32_t i = 0; i < tile->source_count; i++)
        if (tile->sources[i].alarm_set)
            next = earlier_of(next, tile->sources[i].cursor.cycle);
    return next;
}

static Exchange *exchange_of(const Tile *tile, const Source *source)
{
    return &tile->exchanges[source - tile->sources];
}

/* Marks and counts a packet that is created in the measurement window. */
static void mark_if_measured(Tile *tile, weft_packet *packet, uint64_t cycle)
{
    const MeasurementWindow *window = &tile->sim->window;
    if (cycle >= window->from && cycle < window->until) {
        packet->measured = window->generation;
        tile->worker->counts[class_of(tile->sim, packet)].measured.taken++;
    }
}

void queue_packet(Tile *tile, Source *source, weft_packet packet, uint64_t tag, uint64_t created,
                  uint64_t ready)
{
    const Sim *sim = tile->sim;
    Record *record = append_record(tile, &source->first_queued, &source->last_queued);
    Exchange *exchange = exchange_of(tile, source);
    packet.source = source->endpoint;
    packet.sequence = exchange->sequence++;
    packet.created = (uint32_t)created;
    mark_if_measured(tile, &packet, tile->now);
    record->packet = packet;
    record->since = (uint32_t)ready;
    if (sim->config.driven)
        memcpy((char *)&record->packet + sim->tag_offset, &tag, sizeof tag);
    exchange->queued_flits += packet.flits;

    Counts *counts = &tile->worker->counts[source->traffic_class];
    counts->explicit_packets++;
    counts->explicit_flits += packet.flits;
    counts->explicit_times += created;
    wake_source(tile, source);
}

static void take_queued(Tile *tile, Source *source)
{
    const Record *record = record_at(tile, source->first_queued);
    Exchange *exchange = exchange_of(tile, source);
    source->packet = record->packet;
    if (tile->sim->config.driven)
        memcpy(&exchange->tag, (const char *)&record->packet + tile->sim->tag_offset,
               sizeof exchange->tag);
    exchange->queued_flits -= record->packet.flits;
    drop_first_record(tile, &source->first_queued);
}

uint64_t batch_left(const Tile *tile, const Source *source)
{
    const SimClass *traffic = &tile->sim->config.classes[source->traffic_class];
    if (!traffic->batch || !stream_sends(traffic->stream, source->endpoint))
        return 0;
    uint64_t used = source->cursor.sequence;
    if (traffic->batch_counts_replies)
        used += exchange_of(tile, source)->sequence;
    return traffic->batch - earlier_of(used, traffic->batch);
}

/* When a batch or a window lets the stream's next packet be created. */
static uint64_t closed_creation(const Tile *tile, const Source *source, const SimClass *traffic)
{
    const Exchange *exchange = exchange_of(tile, source);
    if (tile->now >= tile->sim->sources_stop ||
        (traffic->window && exchange->outstanding >= traffic->window) ||
        (traffic->batch && batch_left(tile, source) == 0))
        return STREAM_NEVER;
    return later_of(traffic->batch ? 0 : source->cursor.cycle, exchange->not_before);
}

typedef enum Supply { PACKET_TAKEN, PACKET_SOON, NO_PACKET } Supply;

static Supply take_from_stream(Tile *tile, Source *source)
{
    const Sim *sim = tile->sim;
    const SimClass *traffic = &sim->config.classes[source->traffic_class];
    uint64_t created = source->cursor.cycle;
    if (created > tile->now && !traffic->batch) {
        set_alarm(tile, source);
        return NO_PACKET;
    }
    bool closed = is_closed(traffic);
    if (RARELY(closed))
        created = closed_creation(tile, source, traffic);
    if (created >= sim->sources_stop || sim->backlog_dropped)
        return NO_PACKET;
    if (RARELY(closed)) {
        if (created > tile->now)
            return PACKET_SOON;
        exchange_of(tile, source)->outstanding++;
        exchange_of(tile, source)->not_before = created + (traffic->batch > 0);
    }

    Draft draft = stream_draft(traffic->stream, source->endpoint, &source->cursor);
    source->packet = (weft_packet){
        .source = source->endpoint,
        .destination = draft.destination,
        .sequence = (uint32_t)source->cursor.sequence,
        .created = (uint32_t)created,
        .flits = draft.flits,
        .kind = (uint8_t)(traffic->kind + (traffic->kind_by_variant ? draft.variant : 0))};
    mark_if_measured(tile, &source->packet,
                     closed || sim->window.by_injection ? tile->now : created);
    source->taken_flits += draft.flits;
    source->taken_times += created;
    stream_advance(traffic->stream, source->endpoint, &source->cursor);
    return PACKET_TAKEN;
}

static Port *injection_port(const Tile *tile, const Source *source)
{
    const SimConfig *config = &tile->sim->config;
    uint32_t subnet = config->subnets > 1 ? config->kinds[source->packet.kind].subnet : 0;
    if (subnet == SIM_ANY_SUBNET)
        subnet = weft_random_below(
            random_for_packet(config->seed, RANDOM_SUBNET, &source->packet, 0), config->subnets);
    return block_at(tile, source->first_block + subnet);
}

bool take_packet(Tile *tile, Source *source)
{
    if (RARELY(source->first_queued)) {
        if (record_at(tile, source->first_queued)->since == (uint32_t)tile->now + 1)
            return true;
        take_queued(tile, source);
    } else {
        Supply supply = take_from_stream(tile, source);
        if (supply != PACKET_TAKEN)
            return source->awake = supply == PACKET_SOON;
    }
    source->packet.injected = (uint32_t)tile->now; /* for priority, until it leaves */
    source->unsent = source->packet.flits;
    source->port = injection_port(tile, source);
    return true;
}

void launch_packet(Tile *tile, Source *source, weft_packet *copy)
{
    const Sim *sim = tile->sim;
    *copy = source->packet;
    copy->injected = (uint32_t)tile->now;
    copy->target = topology_ejection(sim->topology, copy->destination).router;
    if (RARELY(sim->record_size > sizeof(Record))) {
        memset(copy + 1, 0, sim->record_size - sizeof(Record));
        if (sim->config.driven)
            memcpy((char *)copy + sim->tag_offset, &exchange_of(tile, source)->tag,
                   sizeof(uint64_t));
    }
    if (RARELY(sim->config.routing->foresee))
        announce_launch(tile, source->port, copy);
    count_packet(&tile->worker->counts[source->traffic_class].injected, copy);
    if (sim->window.open)
        count_packet(&source->injected, copy);
}

Source *sources_behind(const Tile *tile, const Port *port)
{
    const char *far_end = tile->blocks + partner_id(&port->vcs[0].input, port->to_upstream);
    return &tile->sources[port_of(far_end, tile->sim->block_mask)->router];
}

Source *find_sources(const Sim *sim, uint32_t endpoint, Tile **tile)
{
    weft_attachment entry = topology_injection(sim->topology, endpoint);
    Address home = address_of(sim, entry.router, 0, entry.port);
    *tile = &sim->tiles[home.tile - sim->first_tile];
    return sources_behind(*tile, (const Port *)((*tile)->blocks + home.id));
}
