#include "traffic/patterns/common.h"

static const weft_parameter parameters[] = {
    {"radix", WEFT_INTEGER, NULL, 1, 32768,
     .help = "endpoints a row (the square root of them all)"},
    {0},
};

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    uint32_t endpoints = pattern->topology->endpoints;
    uint32_t radix = (uint32_t)weft_argument_integer(arguments, "radix");
    weft_divisor row = weft_divisor_of(radix ? radix : nearest_root(endpoints));
    if ((row.value - 1) * row.value + weft_divide(endpoints - 1, row) >= endpoints)
        return BAD_INPUT(error,
                         "badperm_yarc with rows of %u reaches past the %u endpoints; use a square "
                         "number of them, or another radix",
                         row.value, endpoints);
    return pattern_keep(pattern, &row, sizeof row, error);
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    const weft_divisor *row = pattern->data;
    return weft_random_below(random, row->value) * row->value + weft_divide(source, *row);
}

static void add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances)
{
    const weft_divisor *row = pattern->data;
    for (uint32_t i = 0; i < row->value; i++)
        chances[i * row->value + weft_divide(source, *row)] += scale / row->value;
}

const weft_pattern_descriptor badperm_yarc_pattern = {
    PATTERN("badperm_yarc", "row r of the endpoints sends to any endpoint of column r", parameters),
    .create = create,
    .destination = destination,
    .add_chances = add_chances,
};
