#include "traffic/patterns/common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

weft_status pattern_keep(weft_pattern *pattern, const void *data, size_t size, weft_error *error)
{
    pattern->data = malloc(size);
    if (!pattern->data)
        return NO_MEMORY(error);
    memcpy(pattern->data, data, size);
    return WEFT_OK;
}

void chances_spread(double *chances, uint32_t first, uint32_t count, double scale)
{
    double each = scale / count;
    for (uint32_t i = 0; i < count; i++)
        chances[first + i] += each;
}

void chances_spread_over_others(double *chances, uint32_t count, uint32_t source, double scale)
{
    double before = chances[source];
    chances_spread(chances, 0, count, scale * count / (count - 1));
    chances[source] = before;
}

const weft_parameter among_parameters[] = {
    {"self", WEFT_FLAG, "0", .help = "a sender may draw itself"},
    {0},
};

weft_status among_create(weft_pattern *pattern, const weft_arguments *arguments, uint32_t count,
                         weft_error *error)
{
    Among among = {count, weft_argument_integer(arguments, "self")};
    if (count + among.self < 2)
        return BAD_INPUT(error, "%s leaves a sender no other endpoint; use a larger network%s",
                         pattern->descriptor->about.name, count ? ", or self=1" : "");
    return pattern_keep(pattern, &among, sizeof among, error);
}

uint32_t among_destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    const Among *among = pattern->data;
    if (among->self)
        return weft_random_below(random, among->count);
    return other_endpoint(among->count, source, random);
}

void among_add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances)
{
    const Among *among = pattern->data;
    if (among->self)
        chances_spread(chances, 0, among->count, scale);
    else
        chances_spread_over_others(chances, among->count, source, scale);
}

weft_status bits_create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    uint32_t endpoints = pattern->topology->endpoints;
    uint32_t bits = 31 - (uint32_t)__builtin_clz(endpoints);
    if (endpoints != 1U << bits)
        return BAD_INPUT(error,
                         "%s needs a power of two of endpoints, and this network has %u; use one "
                         "with %u or %u, or a pattern such as complement or randperm",
                         pattern->descriptor->about.name, endpoints, 1U << bits, 2U << bits);
    return pattern_keep(pattern, &bits, sizeof bits, error);
}

uint32_t nearest_root(uint32_t count)
{
    return (uint32_t)lround(sqrt(count));
}
