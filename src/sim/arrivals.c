/* Credits and flits leave the links. Each wakes its VC if it was all that the VC lacked. */
#include "sim/stages.h"

void receive_credits(Tile *tile, Bag *bag)
{
    ChunkPool *pool = &tile->worker->pool;
    char *blocks = tile->blocks;
    /* Which VCs had run out cannot be predicted, so they are set aside without a branch. */
    OutputVc **refilled = tile->worker->refilled;
    size_t count = 0;
    for (Span span = bag_empty(bag); span.chunk; span = span_next(pool, span)) {
        for (const Signal *credit = (Signal *)span.begin; credit < (Signal *)span.end; credit++) {
            OutputVc *vc = (OutputVc *)(blocks + credit->target);
            refilled[count] = vc;
            count += vc->credits++ == 0;
        }
    }
    VcList *ready = &tile->ready;
    for (size_t i = 0; i < count; i++) {
        const OutputVc *vc = refilled[i];
        if (vc->owner) {
            ready->items[ready->count] = owner_of(vc);
            ready->count += owner_of(vc)->flits != 0;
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
