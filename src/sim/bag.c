#include "sim/bag.h"

#include "sim/pages.h"

#include <stdint.h>
#include <stdlib.h>

enum { SMALL_SLAB = 1 << 18, SMALL_SLABS = 8, BATCH_CHUNKS = 256 };

/* Chunks fill the rest of it, from the second cache line on. */
typedef struct Slab {
    struct Slab *older;
    size_t number;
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

static void add_slab(ChunkPool *pool)
{
    size_t number = pool->slabs ? pool->slabs->number + 1 : 0;
    size_t bytes = number < SMALL_SLABS ? SMALL_SLAB : HUGE_PAGE;
    Slab *slab = aligned_alloc(bytes == HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, bytes);
    if (!slab)
        longjmp(pool->out_of_memory, 1);
    advise_huge_pages(slab, bytes);
    *slab = (Slab){pool->slabs, number};
    pool->slabs = slab;
    pool->unused = (bytes - CACHE_LINE) / CHUNK_BYTES;
}

static Chunk *new_chunk(ChunkPool *pool)
{
    if (pool->unused == 0)
        add_slab(pool);
    return (Chunk *)((char *)pool->slabs + CACHE_LINE + --pool->unused * CHUNK_BYTES + CHUNK_ROOM);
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
