#include "traffic/patterns/common.h"

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    return among_create(pattern, arguments, pattern->topology->endpoints, error);
}

const weft_pattern_descriptor uniform_pattern = {
    PATTERN("uniform", "any other endpoint, each as likely", among_parameters),
    .create = create,
    .destination = among_destination,
    .add_chances = among_add_chances,
};
