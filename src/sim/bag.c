#include "sim/bag.h"

#include <stdint.h>
#include <stdlib.h>

enum { SLAB_CHUNKS = 240, BATCH_CHUNKS = 256 };

typedef struct Slab {
    struct Slab *older;
    _Alignas(64) char chunks[SLAB_CHUNKS][CHUNK_BYTES];
} Slab;

static void depot_lock(ChunkDepot *depot)
{
    while (atomic_flag_test_and_set_explicit(&depot->locked, memory_order_acquire))
        continue;
}

static void depot_unlock(ChunkDepot *depot)
{
    atomic_flag_clear_explicit(&depot->locked, memory_order_release);
}

/* A batch in the depot links to the next through its first chunk's `begin`. */
void pool_share_surplus(ChunkPool *pool)
{
    while (pool->free_count >= 4 * BATCH_CHUNKS) {
        Chunk *first = pool->free, *last = first;
        for (int i = 1; i < BATCH_CHUNKS; i++)
            last = last->older;
        pool->free = last->older;
        pool->free_count -= BATCH_CHUNKS;
        last->older = NULL;
        depot_lock(pool->depot);
        first->begin = (char *)pool->depot->batches;
        pool->depot->batches = first;
        depot_unlock(pool->depot);
    }
}

static void take_batch(ChunkPool *pool)
{
    depot_lock(pool->depot);
    pool->free = pool->depot->batches;
    if (pool->free)
        pool->depot->batches = (Chunk *)pool->free->begin;
    depot_unlock(pool->depot);
    pool->free_count = pool->free ? BATCH_CHUNKS : 0;
}

static Chunk *new_chunk(ChunkPool *pool)
{
    if (pool->unused == 0) {
        Slab *slab = aligned_alloc(_Alignof(Slab), sizeof *slab);
        if (!slab)
            longjmp(pool->out_of_memory, 1);
        slab->older = pool->slabs;
        pool->slabs = slab;
        pool->unused = SLAB_CHUNKS;
    }
    return (Chunk *)(pool->slabs->chunks[SLAB_CHUNKS - pool->unused--] + CHUNK_ROOM);
}

void bag_grow(ChunkPool *pool, Bag *bag, size_t item_size)
{
    if (!pool->free && pool->unused == 0)
        take_batch(pool);
    Chunk *chunk = pool->free;
    if (chunk) {
        pool->free = chunk->older;
        pool->free_count--;
    } else {
        chunk = new_chunk(pool);
    }
    chunk->older = (Chunk *)bag->end;
    chunk->begin = (char *)chunk - (CHUNK_ROOM - (uint32_t)CHUNK_ROOM % (uint32_t)item_size);
    *bag = (Bag){chunk->begin, (char *)chunk};
}

void pool_release(ChunkPool *pool)
{
    while (pool->slabs) {
        Slab *older = pool->slabs->older;
        free(pool->slabs);
        pool->slabs = older;
    }
}
