#include "traffic/patterns/common.h"

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)random;
    uint32_t doubled = source << 1;
    return (doubled | doubled >> bits_of(pattern)) & (pattern->topology->endpoints - 1);
}

const weft_pattern_descriptor shuffle_pattern = {
    PATTERN("shuffle", "rotates the bits of the sender's id left by one", NULL),
    .create = bits_create,
    .destination = destination,
};
