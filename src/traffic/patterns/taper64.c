#include "traffic/patterns/common.h"

enum { SIDE = 8, ENDPOINTS = SIDE * SIDE, NEARBY = 9 };

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    if (pattern->topology->endpoints != ENDPOINTS)
        return BAD_INPUT(error, "taper64 needs 64 endpoints, and this network has %u; try mesh:8x8",
                         pattern->topology->endpoints);
    return WEFT_OK;
}

static uint32_t nearby(uint32_t source, uint32_t which)
{
    return (source + ENDPOINTS - SIDE - 1 + which / 3 * SIDE + which % 3) % ENDPOINTS;
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)pattern;
    if (random & 1)
        return nearby(source, weft_random_below(random, NEARBY));
    return weft_random_below(random, ENDPOINTS);
}

static void add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances)
{
    (void)pattern;
    for (uint32_t which = 0; which < NEARBY; which++)
        chances[nearby(source, which)] += scale / 2 / NEARBY;
    chances_spread(chances, 0, ENDPOINTS, scale / 2);
}

const weft_pattern_descriptor taper64_pattern = {
    PATTERN("taper64", "half within the 3x3 block round the sender, half uniform", NULL),
    .create = create,
    .destination = destination,
    .add_chances = add_chances,
};
