#include "traffic/patterns/common.h"

typedef struct Shift {
    Divisor block, all;
    uint32_t offset; /* endpoints from a block to its target */
} Shift;

static const weft_parameter parameters[] = {
    {"shift", WEFT_INTEGER, "1", -1e9, 1e9, "how many groups or routers further on",
     .positional = true},
    {"group", WEFT_INTEGER, NULL, 1, WEFT_MAX_ENDPOINTS,
     .help = "endpoints that count as a group, in place of the network's"},
    {0},
};

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    uint32_t endpoints = pattern->topology->endpoints;
    uint32_t block = (uint32_t)weft_argument_integer(arguments, "group");
    if (!block)
        block = block_endpoints(pattern->topology);
    if (!block || block > endpoints)
        return BAD_INPUT(error, "%s needs groups of equal size here; give group= from 1 to %u",
                         pattern->descriptor->about.name, endpoints);
    int64_t offset = weft_argument_integer(arguments, "shift") * block % endpoints;
    Shift shift = {divisor_of(block), divisor_of(endpoints),
                   (uint32_t)(offset < 0 ? offset + endpoints : offset)};
    return pattern_keep(pattern, &shift, sizeof shift, error);
}

static uint32_t member_of_target(const Shift *shift, uint32_t source, uint32_t member)
{
    uint32_t first = modulo(source - modulo(source, shift->block) + shift->offset, shift->all);
    return modulo(first + member, shift->all);
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    const Shift *shift = pattern->data;
    return member_of_target(shift, source, weft_random_below(random, shift->block.value));
}

static void add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances)
{
    const Shift *shift = pattern->data;
    for (uint32_t member = 0; member < shift->block.value; member++)
        chances[member_of_target(shift, source, member)] += scale / shift->block.value;
}

const weft_pattern_descriptor adversarial_pattern = {
    PATTERN("adversarial", "any endpoint of the next group, or of the next router", parameters),
    .create = create,
    .destination = destination,
    .add_chances = add_chances,
};

const weft_pattern_descriptor bad_dragon_pattern = {
    PATTERN("bad_dragon", "BookSim's name for adversarial", parameters),
    .create = create,
    .destination = destination,
    .add_chances = add_chances,
};
