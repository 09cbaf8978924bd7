#include "traffic/patterns/common.h"

static uint32_t successor(const weft_pattern *pattern, uint32_t source)
{
    return source + 1 < pattern->topology->endpoints ? source + 1 : 0;
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    return weft_random_below(random, 3) == 0 ? successor(pattern, source) : source;
}

static void add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances)
{
    chances[successor(pattern, source)] += scale / 3;
    chances[source] += scale * 2 / 3;
}

const weft_pattern_descriptor diagonal_pattern = {
    PATTERN("diagonal", "the next endpoint one time in three, else the sender itself", NULL),
    .destination = destination,
    .add_chances = add_chances,
};
