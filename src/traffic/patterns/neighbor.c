#include "traffic/patterns/digits.h"

static uint32_t one_step(uint32_t radix)
{
    (void)radix;
    return 1;
}

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    return digits_create(pattern, arguments, one_step, error);
}

const weft_pattern_descriptor neighbor_pattern = {
    PATTERN("neighbor", "one step on in each dimension", digits_parameters),
    .create = create,
    .destination = digits_destination,
};
