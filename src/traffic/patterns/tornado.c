#include "traffic/patterns/digits.h"

static uint32_t almost_half_way(uint32_t radix)
{
    return (radix + 1) / 2 - 1;
}

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    return digits_create(pattern, arguments, almost_half_way, error);
}

const weft_pattern_descriptor tornado_pattern = {
    PATTERN("tornado", "almost half way round in each dimension", digits_parameters),
    .create = create,
    .destination = digits_destination,
};
