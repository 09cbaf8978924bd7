#include "traffic/patterns/common.h"

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    uint32_t endpoints = pattern->topology->endpoints, side = nearest_root(endpoints);
    if (side * side != endpoints)
        return BAD_INPUT(
            error,
            "transpose needs a square number of endpoints, such as an even power of two, and this "
            "network has %u; use one with %u (%ux%u), or a pattern such as complement or randperm",
            endpoints, side * side, side, side);
    weft_divisor divisor = weft_divisor_of(side);
    return pattern_keep(pattern, &divisor, sizeof divisor, error);
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)random;
    const weft_divisor *side = pattern->data;
    return weft_modulo(source, *side) * side->value + weft_divide(source, *side);
}

const weft_pattern_descriptor transpose_pattern = {
    PATTERN("transpose", "(x, y) to (y, x): swaps the halves of the sender's id", NULL),
    .create = create,
    .destination = destination,
};
