/* Patterns that add a step to each digit of the sender's id. */
#ifndef WEFT_TRAFFIC_PATTERNS_DIGITS_H
#define WEFT_TRAFFIC_PATTERNS_DIGITS_H

#include "traffic/patterns/common.h"

extern const weft_parameter digits_parameters[];

/* `step` gives what to add to a digit of some radix, at most that radix. */
weft_status digits_create(weft_pattern *pattern, const weft_arguments *arguments,
                          uint32_t (*step)(uint32_t radix), weft_error *error);
uint32_t digits_destination(const weft_pattern *pattern, uint32_t source, uint64_t random);

#endif
