/* Short names for weft/divide.h inside the library. */
#ifndef WEFT_CORE_DIVIDE_H
#define WEFT_CORE_DIVIDE_H

#include <weft/divide.h>

typedef weft_divisor Divisor;
#define divisor_of weft_divisor_of
#define divide weft_divide
#define modulo weft_modulo

#endif
