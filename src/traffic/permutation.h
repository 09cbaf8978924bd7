/* Random permutations. */
#ifndef WEFT_TRAFFIC_PERMUTATION_H
#define WEFT_TRAFFIC_PERMUTATION_H

#include "core/random.h"

#include <stdlib.h>

/* 0 .. count-1 in an order that the seed fixes. The caller frees it; NULL if memory runs out. */
static inline uint32_t *random_permutation(uint64_t seed, RandomUse use, uint32_t count)
{
    uint32_t *order = calloc(count, sizeof *order);
    for (uint32_t i = 0; order && i < count; i++) {
        uint32_t other = weft_random_below(random_bits(seed, use, 0, i), i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

#endif
