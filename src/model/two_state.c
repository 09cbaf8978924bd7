#include "model/two_state.h"

#include <math.h>

TwoState two_state_poisson(double rate)
{
    return (TwoState){rate, rate, 1, 1};
}

TwoState two_state_canonical(double l1, double l2, double s1, double s2)
{
    if (l1 == l2 || s1 == 0)
        return two_state_poisson(l1);
    if (s2 == 0)
        return two_state_poisson(l2);
    return l1 > l2 ? (TwoState){l1, l2, s1, s2} : (TwoState){l2, l1, s2, s1};
}

TwoState two_state_scaled(TwoState source, double factor)
{
    return two_state_canonical(source.l1 * factor, source.l2 * factor, source.s1, source.s2);
}

double two_state_mean(TwoState source)
{
    return (source.s2 * source.l1 + source.s1 * source.l2) / (source.s1 + source.s2);
}

weft_rate_moments two_state_moments(TwoState source)
{
    double decay = source.s1 + source.s2, busy = source.s2 / decay, calm = source.s1 / decay;
    double gap = source.l1 - source.l2, variance = busy * calm * gap * gap;
    return (weft_rate_moments){two_state_mean(source), variance, variance * (calm - busy) * gap,
                               gap > 0 ? 1 / decay : 0};
}

TwoState two_state_from_moments(weft_rate_moments moments)
{
    double mean = moments.mean;
    if (moments.variance <= 1e-18 * mean * mean || !(moments.memory > 0))
        return two_state_poisson(mean);
    double deviation = sqrt(moments.variance), skew = moments.third / moments.variance / deviation;
    double root = hypot(2, skew);
    /* How many deviations the calm rate lies below the mean; neither form cancels. */
    double below = fmin(skew >= 0 ? 2 / (root + skew) : (root - skew) / 2, mean / deviation);
    double leave_busy = 1 / (moments.memory * (1 + below * below));
    return two_state_canonical(mean + deviation / below, fmax(0, mean - deviation * below),
                               leave_busy, leave_busy * below * below);
}

weft_rate_moments moments_of_copies(weft_rate_moments one, double count)
{
    double whole = floor(count), part = count - whole;
    return (weft_rate_moments){count * one.mean, (whole + part * part) * one.variance,
                               (whole + part * part * part) * one.third, one.memory};
}
