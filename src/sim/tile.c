#include "sim/tile.h"

#include <stdlib.h>

/* One more than `count`, for appends that write before they decide. */
static void *resized(Tile *tile, void *list, size_t count, size_t size)
{
    list = realloc(list, (count + 1) * size);
    if (!list)
        out_of_memory(tile);
    return list;
}

void grow_requests(Tile *tile, size_t count)
{
    const Sim *sim = tile->sim;
    count += count / 4;
    tile->requests.items = resized(tile, tile->requests.items, count, sizeof(Request));
    if (sim->config.router.route_delay > 1)
        tile->routing.items = resized(tile, tile->routing.items, count, sizeof(Request));
    if (sim->vc_delay > 1)
        tile->granting.items = resized(tile, tile->granting.items, count, sizeof(Request));
    tile->request_room = count;
}

/* A VC is on a list only while it holds a record. */
static void grow_lists(Tile *tile, size_t records)
{
    const Sim *sim = tile->sim;
    size_t most = earlier_of(records, (size_t)tile->block_count * sim->config.router.vcs);
    tile->heads.items = resized(tile, (void *)tile->heads.items, most, sizeof(InputVc *));
    tile->ready.items = resized(tile, (void *)tile->ready.items, most, sizeof(InputVc *));
}

void grow_records(Tile *tile)
{
    size_t size = tile->sim->record_size, old_room = tile->record_room;
    size_t room = old_room + old_room / 2 + 64;
    grow_lists(tile, room);
    char *records = room * size / WORD <= UINT32_MAX ? realloc(tile->records, room * size) : NULL;
    if (!records)
        out_of_memory(tile);
    tile->records = records;
    tile->record_room = room;
    /* Record 0 is never used, since its id means none. */
    for (size_t i = room - 1; i >= old_room && i > 0; i--) {
        uint32_t id = (uint32_t)(i * size / WORD);
        record_at(tile, id)->next = tile->free_record;
        tile->free_record = id;
    }
}

HOT void file_bag(Tile *tile, Bag *bag, EventKind kind, uint32_t wanted_within)
{
    const size_t size = event_size(tile->sim, kind);
    const uint64_t now = tile->now, wheel_mask = tile->sim->wheel_mask;
    ChunkPool *pool = &tile->worker->pool;
    Slot *wheel = tile->wheel;
    uint64_t longest = 0;
    for (Span span = bag_empty(bag); span.chunk; span = span_next(pool, span)) {
        span_prefetch(span_older(span));
        for (const char *event = span.begin; event < span.end; event += size) {
            const Signal *signal = (const Signal *)event;
            uint32_t delay = signal->due - (uint32_t)now;
            Slot *slot = RARELY(delay > wheel_mask) ? &tile->far : &wheel[signal->due & wheel_mask];
            if (delay >= wanted_within)
                slot = &tile->later;
            longest = later_of(longest, delay);
            Signal *copy = bag_push(pool, &slot->bags[kind], size);
            *copy = *signal;
            if (kind == EVENT_NOTICE)
                *(Note *)copy = *(const Note *)event;
            else if (kind == EVENT_HEAD || kind == EVENT_DELIVERY)
                copy_packet(&((Parcel *)copy)->packet, &((const Parcel *)event)->packet, size);
        }
        tile->last_event = later_of(tile->last_event, now + longest);
        tile->quiet_until = 0;
    }
}

void file_events(Tile *tile, Slot *slot, uint32_t wanted_within)
{
    file_bag(tile, &slot->bags[EVENT_CREDIT], EVENT_CREDIT, wanted_within);
    file_bag(tile, &slot->bags[EVENT_BODY], EVENT_BODY, wanted_within);
    file_bag(tile, &slot->bags[EVENT_HEAD], EVENT_HEAD, wanted_within);
    file_bag(tile, &slot->bags[EVENT_DELIVERY], EVENT_DELIVERY, wanted_within);
    file_bag(tile, &slot->bags[EVENT_NOTICE], EVENT_NOTICE, wanted_within);
}

void clear_claims(Tile *tile)
{
    const SimRouter *router = &tile->sim->config.router;
    for (uint32_t i = 0; i < tile->block_count; i++)
        block_at(tile, i)->claim = 0;
    for (size_t i = 0; tile->input_arbiters && i < tile->router_blocks * router->input_speedup; i++)
        tile->input_arbiters[i].claim = 0;
    for (size_t i = 0; tile->output_arbiters && i < tile->router_blocks * router->output_speedup;
         i++)
        tile->output_arbiters[i].claim = 0;
    tile->claim_base = 1;
}
