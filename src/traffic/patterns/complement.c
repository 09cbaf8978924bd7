#include "traffic/patterns/common.h"

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)random;
    return pattern->topology->endpoints - 1 - source;
}

const weft_pattern_descriptor bitcomp_pattern = {
    PATTERN("bitcomp", "inverts the bits of the sender's id", NULL),
    .create = bits_create,
    .destination = destination,
};

const weft_pattern_descriptor complement_pattern = {
    PATTERN("complement", "s to N-1-s: bitcomp for any number of endpoints", NULL),
    .destination = destination,
};
