#include "traffic/patterns/common.h"
#include "traffic/permutation.h"

static const weft_parameter parameters[] = {
    {"seed", WEFT_INTEGER, NULL, 0, 9007199254740991.0, "fixes the permutation, whatever --seed is",
     .positional = true},
    {0},
};

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    uint64_t seed = weft_argument_given(arguments, "seed")
                        ? (uint64_t)weft_argument_integer(arguments, "seed")
                        : pattern->seed;
    pattern->data = random_permutation(seed, RANDOM_PATTERN, pattern->topology->endpoints);
    return pattern->data ? WEFT_OK : NO_MEMORY(error);
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)random;
    return ((const uint32_t *)pattern->data)[source];
}

const weft_pattern_descriptor randperm_pattern = {
    PATTERN("randperm", "one random permutation for the whole run", parameters),
    .create = create,
    .destination = destination,
};
