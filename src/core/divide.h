/* Division by a fixed 32-bit number through its reciprocal (Lemire, Kaser and Kurz 2019). */
#ifndef WEFT_CORE_DIVIDE_H
#define WEFT_CORE_DIVIDE_H

#include <stdint.h>

typedef struct Divisor {
    uint64_t reciprocal;
    uint32_t value;
} Divisor;

/* `value` is from 1 to 2^31, and dividends must be below 2^31. */
static inline Divisor divisor_of(uint32_t value)
{
    return (Divisor){((UINT64_C(1) << 63) - 1) / value + 1, value};
}

static inline uint32_t divide(uint32_t dividend, Divisor divisor)
{
    __extension__ typedef unsigned __int128 Wide;
    return (uint32_t)(((Wide)divisor.reciprocal * ((uint64_t)dividend * 2)) >> 64);
}

static inline uint32_t modulo(uint32_t dividend, Divisor divisor)
{
    return dividend - divide(dividend, divisor) * divisor.value;
}

#endif
