/* Logarithms from IEEE basic operations alone, since those of C libraries differ in the last bit
   and a seed must give the same packets anywhere. */
#ifndef WEFT_TRAFFIC_LOGARITHM_H
#define WEFT_TRAFFIC_LOGARITHM_H

#include <stdint.h>
#include <string.h>

#define LOG_OF_TWO 0.6931471805599453

/* Of a finite number above 0. */
double portable_log(double value);

/* -log(1 - chance): the rate of a Poisson process that has this chance of an event in a cycle.
   Accurate for tiny chances, and infinite from 1 on. */
double hazard_of_chance(double chance);

enum { LOG_TABLE_BITS = 7 };

typedef struct LogTable {
    struct {
        double inverse, logarithm; /* of the middle of each slice of [1, 2) */
    } slices[1 << LOG_TABLE_BITS];
} LogTable;

void log_table_fill(LogTable *table);

/* An exponential variate of mean 1, above 0, with an absolute error under 1e-12. */
static inline double exponential_variate(const LogTable *table, uint64_t random)
{
    enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };
    uint64_t odd = random | 1;
    int zeros = __builtin_clzll(odd);
    uint64_t fraction = odd << zeros << 1;
    uint64_t bits = (uint64_t)EXPONENT_BIAS << FRACTION_BITS | fraction >> (64 - FRACTION_BITS);
    double mantissa;
    memcpy(&mantissa, &bits, sizeof mantissa);
    uint64_t slice = fraction >> (64 - LOG_TABLE_BITS);
    double rest = mantissa * table->slices[slice].inverse - 1;
    double series = rest * (1 + rest * (-0.5 + rest * (1.0 / 3 - rest * 0.25)));
    return (zeros + 1) * LOG_OF_TWO - table->slices[slice].logarithm - series;
}

#endif
