#include "traffic/logarithm.h"

#include <math.h>

/* log((1 + x) / (1 - x)), for x from -1/3 to 1/3. */
static double log_of_quotient(double x)
{
    double sum = x, power = x;
    for (int degree = 3;; degree += 2) {
        power *= x * x;
        double next = sum + power / degree;
        if (next == sum)
            return 2 * sum;
        sum = next;
    }
}

double portable_log(double value)
{
    int exponent;
    double mantissa = frexp(value, &exponent);
    return exponent * LOG_OF_TWO + log_of_quotient((mantissa - 1) / (mantissa + 1));
}

double hazard_of_chance(double chance)
{
    if (chance >= 1)
        return INFINITY;
    return chance <= 0.5 ? log_of_quotient(chance / (2 - chance)) : -portable_log(1 - chance);
}

void log_table_fill(LogTable *table)
{
    enum { SLICES = 1 << LOG_TABLE_BITS };
    for (int slice = 0; slice < SLICES; slice++) {
        double middle = 1 + (slice + 0.5) / SLICES;
        table->slices[slice].inverse = 1 / middle;
        table->slices[slice].logarithm = portable_log(middle);
    }
}
