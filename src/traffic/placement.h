/* Which endpoint runs each rank of a workload. */
#ifndef WEFT_TRAFFIC_PLACEMENT_H
#define WEFT_TRAFFIC_PLACEMENT_H

#include <weft/options.h>

/* Reads --placement and writes its canonical value back. The caller frees `places`, which has an
 * endpoint for each rank. Failures name the option. */
weft_status placement_create(weft_options *options, uint32_t ranks, uint32_t endpoints,
                             uint32_t **places, weft_error *error);

#endif
