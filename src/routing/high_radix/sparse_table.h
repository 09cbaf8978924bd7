/* A router's table of equal records, all zero at first, that takes memory as it is used. Records
   never move. */
#ifndef WEFT_ROUTING_HIGH_RADIX_SPARSE_TABLE_H
#define WEFT_ROUTING_HIGH_RADIX_SPARSE_TABLE_H

#include "legs.h"

/* A plain array is quicker, so it is used where all routers' arrays together stay below this. */
#define DENSE_TABLES_BYTES (64.0 * 1024 * 1024)

typedef struct TableShape {
    uint32_t record_bytes; /* a multiple of 8 */
    size_t dense_bytes;    /* of a router's plain array; 0 for a hash table */
} TableShape;

typedef struct TableNode {
    struct TableNode *next;
    uint64_t key;
    uint64_t record[];
} TableNode;

typedef struct TableBucket {
    TableNode *first;
} TableBucket;

typedef struct SparseTable {
    char *dense;
    TableBucket *buckets;
    uint32_t bucket_bits;
    size_t count;
} SparseTable;

static inline TableShape table_shape(const weft_topology *topology, uint64_t keys,
                                     size_t record_bytes)
{
    bool dense = (double)keys * (double)record_bytes * topology->routers <= DENSE_TABLES_BYTES;
    return (TableShape){(uint32_t)record_bytes, dense ? keys * record_bytes : 0};
}

/* Fibonacci hashing. */
static inline TableBucket *table_bucket(const SparseTable *table, uint64_t key)
{
    return &table->buckets[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - table->bucket_bits)];
}

static inline void table_link(SparseTable *table, TableNode *node)
{
    TableBucket *bucket = table_bucket(table, node->key);
    node->next = bucket->first;
    bucket->first = node;
}

static inline bool table_grow(weft_router *router, SparseTable *table)
{
    SparseTable old = *table;
    uint32_t bits = old.buckets ? old.bucket_bits + 2 : 4;
    TableBucket *buckets = weft_router_allocate(router, sizeof *buckets << bits);
    if (!buckets)
        return false;
    table->buckets = buckets;
    table->bucket_bits = bits;
    for (size_t i = 0; old.buckets && i < (size_t)1 << old.bucket_bits; i++) {
        for (TableNode *node = old.buckets[i].first, *next; node; node = next) {
            next = node->next;
            table_link(table, node);
        }
    }
    return true;
}

OUT_OF_LINE static void *table_hashed_record(weft_router *router, SparseTable *table,
                                             uint32_t record_bytes, uint64_t key)
{
    for (TableNode *node = table->buckets ? table_bucket(table, key)->first : NULL; node;
         node = node->next)
        if (node->key == key)
            return node->record;
    bool crowded = !table->buckets || table->count >= (size_t)2 << table->bucket_bits;
    if (crowded && !table_grow(router, table))
        return NULL;
    TableNode *node = weft_router_allocate(router, sizeof *node + record_bytes);
    if (!node)
        return NULL;
    node->key = key;
    table_link(table, node);
    table->count++;
    return node->record;
}

/* Asks for `count` records from `key` on, or the first few lines of them, if they are in an array.
   Unless it is inlined first, GCC drops the call as having no effect. */
static IN_LINE void table_prefetch(const SparseTable *table, TableShape shape, uint64_t key,
                                   size_t count)
{
    enum { LINE = 64, MOST_BYTES = 4 * LINE };
    if (!table->dense)
        return;
    const char *first = table->dense + key * shape.record_bytes;
    size_t bytes =
        count * shape.record_bytes < MOST_BYTES ? count * shape.record_bytes : MOST_BYTES;
    for (size_t i = 0; i < bytes; i += LINE)
        __builtin_prefetch(first + i);
    __builtin_prefetch(first + bytes - 1);
}

/* NULL if memory runs out, which fails the run. */
static inline void *table_record(weft_router *router, SparseTable *table, TableShape shape,
                                 uint64_t key)
{
    if (!shape.dense_bytes)
        return table_hashed_record(router, table, shape.record_bytes, key);
    if (!table->dense)
        table->dense = weft_router_allocate(router, shape.dense_bytes);
    return table->dense ? table->dense + key * shape.record_bytes : NULL;
}

#endif
