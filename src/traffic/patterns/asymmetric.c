#include "traffic/patterns/common.h"

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    if (pattern->topology->endpoints < 2)
        return BAD_INPUT(error, "asymmetric needs two endpoints or more; use a larger network");
    weft_divisor half = weft_divisor_of(pattern->topology->endpoints / 2);
    return pattern_keep(pattern, &half, sizeof half, error);
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    const weft_divisor *half = pattern->data;
    return weft_modulo(source, *half) + weft_random_below(random, 2) * half->value;
}

static void add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances)
{
    chances[destination(pattern, source, 0)] += scale / 2;
    chances[destination(pattern, source, UINT64_MAX)] += scale / 2;
}

const weft_pattern_descriptor asymmetric_pattern = {
    PATTERN("asymmetric", "the sender's place in either half of the endpoints", NULL),
    .create = create,
    .destination = destination,
    .add_chances = add_chances,
};
