/* The asymmetric load of Kasan, Kim, Yi and Kim (ISCA 2022). */
#include "traffic/patterns/common.h"

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    return among_create(pattern, arguments, pattern->topology->endpoints / 2, error);
}

static double weight(const weft_pattern *pattern, uint32_t source)
{
    return source < pattern->topology->endpoints / 2;
}

const weft_pattern_descriptor half_pattern = {
    PATTERN("half", "uniform within the lower half of the endpoints; the rest are silent",
            among_parameters),
    .create = create,
    .destination = among_destination,
    .weight = weight,
    .add_chances = among_add_chances,
};
