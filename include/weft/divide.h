/* Division by a fixed 32-bit number through its reciprocal (Lemire, Kaser and Kurz 2019). */
#ifndef WEFT_DIVIDE_H
#define WEFT_DIVIDE_H

#include <stdint.h>

typedef struct weft_divisor {
    uint64_t reciprocal;
    uint32_t value;
} weft_divisor;

/* `value` is from 1 to 2^31, and dividends must be below 2^31. */
static inline weft_divisor weft_divisor_of(uint32_t value)
{
    weft_divisor divisor = {((UINT64_C(1) << 63) - 1) / value + 1, value};
    return divisor;
}

/* The quotient, and the remainder. */
static inline uint32_t weft_divide(uint32_t dividend, weft_divisor divisor)
{
    __extension__ typedef unsigned __int128 weft_wide;
    return (uint32_t)(((weft_wide)divisor.reciprocal * ((uint64_t)dividend * 2)) >> 64);
}

static inline uint32_t weft_modulo(uint32_t dividend, weft_divisor divisor)
{
    return dividend - weft_divide(dividend, divisor) * divisor.value;
}

#endif
