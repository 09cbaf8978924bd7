/* What traffic is built in; each list ends with NULL. */
#ifndef WEFT_TRAFFIC_REGISTRIES_H
#define WEFT_TRAFFIC_REGISTRIES_H

#include <weft/context.h>

extern const weft_descriptor *const builtin_patterns[];
extern const weft_descriptor *const builtin_injections[];
extern const weft_descriptor *const builtin_workloads[];

#endif
