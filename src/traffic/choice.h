/* A random choice among weighted entries. */
#ifndef WEFT_TRAFFIC_CHOICE_H
#define WEFT_TRAFFIC_CHOICE_H

#include <weft/routing.h>

/* Turns weights into running totals, and returns the last. */
static inline double choice_accumulate(double *weights, size_t count)
{
    for (size_t i = 1; i < count; i++)
        weights[i] += weights[i - 1];
    return count ? weights[count - 1] : 0;
}

/* The last total must be above 0. An entry of weight 0 is never chosen. */
static inline size_t choice_draw(const double *totals, size_t count, uint64_t random)
{
    double point = weft_random_unit(random) * totals[count - 1];
    size_t low = 0;
    while (count > 1) {
        size_t half = count / 2;
        low += totals[low + half - 1] <= point ? half : 0;
        count -= half;
    }
    return low;
}

static inline double choice_chance(const double *totals, size_t count, size_t entry)
{
    return (totals[entry] - (entry ? totals[entry - 1] : 0)) / totals[count - 1];
}

/* Bits for a second choice, once the leading ones have made a first (SplitMix64's finaliser;
   Steele, Lea and Flood 2014). */
static inline uint64_t choice_remix(uint64_t random)
{
    random = (random ^ random >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    random = (random ^ random >> 27) * UINT64_C(0x94d049bb133111eb);
    return random ^ random >> 31;
}

#endif
