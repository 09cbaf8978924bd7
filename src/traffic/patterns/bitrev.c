#include "traffic/patterns/common.h"

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)random;
    uint32_t id = __builtin_bswap32(source);
    id = (id & 0x0f0f0f0f) << 4 | (id >> 4 & 0x0f0f0f0f);
    id = (id & 0x33333333) << 2 | (id >> 2 & 0x33333333);
    id = (id & 0x55555555) << 1 | (id >> 1 & 0x55555555);
    return (uint32_t)((uint64_t)id >> (32 - bits_of(pattern)));
}

const weft_pattern_descriptor bitrev_pattern = {
    PATTERN("bitrev", "reverses the bits of the sender's id", NULL),
    .create = bits_create,
    .destination = destination,
};
