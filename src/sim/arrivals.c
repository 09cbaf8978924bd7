/* Credits and flits leave the links. Each wakes its VC if it was all that the VC lacked. */
#include "sim/stages.h"

/* In a large network the ports that a cycle needs are far from the cache. Asking for them all at
   once, ahead of the stages, lets the fetches overlap. */
static void fetch_targets(const Tile *tile, const Bag *bag, size_t size)
{
    const uintptr_t block_mask = tile->sim->block_mask;
    const char *blocks = tile->blocks, *end = bag->next;
    for (const Chunk *chunk = (Chunk *)bag->end; chunk; chunk = chunk->older, end = (char *)chunk) {
        for (const char *event = chunk->begin; event < end; event += size) {
            const char *vc = blocks + ((const Signal *)event)->target;
            __builtin_prefetch(vc);
            __builtin_prefetch(port_of(vc, block_mask));
        }
    }
}

void fetch_ports(const Tile *tile, const Slot *slot)
{
    fetch_targets(tile, &slot->bags[EVENT_CREDIT], sizeof(Signal));
    fetch_targets(tile, &slot->bags[EVENT_BODY], sizeof(Signal));
    fetch_targets(tile, &slot->bags[EVENT_HEAD], tile->sim->record_size);
    for (size_t i = 0; i < tile->ready.count; i++)
        __builtin_prefetch(tile->ready.items[i]);
    for (size_t i = 0; i < tile->requests.count; i++) {
        __builtin_prefetch(tile->requests.items[i].vc);
        __builtin_prefetch(tile->requests.items[i].output);
    }
}

void receive_credits(Tile *tile, Bag *bag)
{
    ChunkPool *pool = &tile->worker->pool;
    char *blocks = tile->blocks;
    VcList *ready = &tile->ready;
    for (Span span = bag_empty(bag); span.chunk; span = span_next(pool, span)) {
        for (const Signal *credit = (Signal *)span.begin; credit < (Signal *)span.end; credit++) {
            OutputVc *vc = (OutputVc *)(blocks + credit->target);
            if (RARELY(++vc->credits == 1) && vc->owner) {
                ready->items[ready->count] = owner_of(vc);
                ready->count += owner_of(vc)->flits != 0;
            }
        }
    }
}

void receive_bodies(Tile *tile, Bag *bag)
{
    ChunkPool *pool = &tile->worker->pool;
    char *blocks = tile->blocks;
    InputVc **ready = tile->ready.items;
    size_t count = tile->ready.count;
    for (Span span = bag_empty(bag); span.chunk; span = span_next(pool, span)) {
        for (const Signal *flit = (Signal *)span.begin; flit < (Signal *)span.end; flit++) {
            InputVc *vc = (InputVc *)(blocks + flit->target);
            /* A body finds its VC empty only after the head has left, so there is an output. */
            ready[count] = vc;
            count += vc->flits++ < (output_of(vc)->credits != 0);
        }
    }
    tile->ready.count = count;
}

void receive_heads(Tile *tile, Bag *bag)
{
    ChunkPool *pool = &tile->worker->pool;
    const size_t size = tile->sim->record_size;
    char *blocks = tile->blocks;
    size_t heads = tile->heads.count;
    for (Span span = bag_empty(bag); span.chunk; span = span_next(pool, span)) {
        for (const char *event = span.begin; event < span.end; event += size) {
            const Parcel *parcel = (const Parcel *)event;
            InputVc *vc = (InputVc *)(blocks + parcel->signal.target);
            bool at_front = !vc->first;
            Record *record = append_record(tile, &vc->first, &vc->last);
            tile->heads.items[heads] = vc;
            heads += at_front;
            vc->flits++;
            copy_packet(&record->packet, &parcel->packet, size);
        }
    }
    tile->heads.count = heads;
}
