#include "core/error.h"
#include "traffic/arrivals.h"

static weft_status create_poisson(Arrivals *arrivals, const weft_arguments *arguments, double rate,
                                  weft_error *error)
{
    (void)arguments;
    TRY(arrivals_allocate(arrivals, 1, error));
    arrivals->rates[0] = rate;
    return WEFT_OK;
}

static weft_status create_bernoulli(Arrivals *arrivals, const weft_arguments *arguments,
                                    double rate, weft_error *error)
{
    arrivals->slotted = true;
    return create_poisson(arrivals, arguments, rate, error);
}

const InjectionDescriptor bernoulli_injection = {
    {WEFT_ABI, WEFT_INJECTION, "bernoulli", .help = "the same chance of a packet in each cycle"},
    create_bernoulli,
};

const InjectionDescriptor poisson_injection = {
    {WEFT_ABI, WEFT_INJECTION, "poisson",
     .help = "exponential gaps, so a cycle may have several packets"},
    create_poisson,
};
