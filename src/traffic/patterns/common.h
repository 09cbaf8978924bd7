/* What the built-in patterns share. */
#ifndef WEFT_TRAFFIC_PATTERNS_COMMON_H
#define WEFT_TRAFFIC_PATTERNS_COMMON_H

#include "core/error.h"
#include "traffic/choice.h"
#include "traffic/pattern.h"
#include <weft/divide.h>

#define PATTERN(name, help, parameters)                                                            \
    .about = {WEFT_ABI, WEFT_PATTERN, name, help, parameters, NULL}

/* Makes a copy of `data` the pattern's own. */
weft_status pattern_keep(weft_pattern *pattern, const void *data, size_t size, weft_error *error);

/* Spreads `scale` evenly over `count` endpoints. */
void chances_spread(double *chances, uint32_t first, uint32_t count, double scale);

/* Any of the first `count` endpoints but the source, and the chances of that. */
static inline uint32_t other_endpoint(uint32_t count, uint32_t source, uint64_t random)
{
    uint32_t other = weft_random_below(random, count - 1);
    return other + (other >= source);
}

void chances_spread_over_others(double *chances, uint32_t count, uint32_t source, double scale);

/* Uniform traffic among the first `count` endpoints: the data and members of such a pattern. */
typedef struct Among {
    uint32_t count;
    bool self;
} Among;

extern const weft_parameter among_parameters[];
weft_status among_create(weft_pattern *pattern, const weft_arguments *arguments, uint32_t count,
                         weft_error *error);
uint32_t among_destination(const weft_pattern *pattern, uint32_t source, uint64_t random);
void among_add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances);

/* The `create` of a pattern that needs a power of two. Its data is the number of bits. */
weft_status bits_create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error);

static inline uint32_t bits_of(const weft_pattern *pattern)
{
    return *(const uint32_t *)pattern->data;
}

/* The endpoints of a group, or of a router where there are no groups; 0 if they differ. */
static inline uint32_t block_endpoints(const weft_topology *topology)
{
    return topology->group_endpoints ? topology->group_endpoints : topology->concentration;
}

/* The whole number whose square is nearest to `count`. */
uint32_t nearest_root(uint32_t count);

#endif
