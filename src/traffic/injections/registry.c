/* The built-in arrival processes. */
#include "traffic/arrivals.h"

extern const InjectionDescriptor bernoulli_injection, poisson_injection, onoff_injection,
    mmpp_injection;

const weft_descriptor *const builtin_injections[] = {
    &bernoulli_injection.about,
    &poisson_injection.about,
    &onoff_injection.about,
    &mmpp_injection.about,
    NULL,
};
