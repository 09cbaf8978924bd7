/* One value of one parameter: the checks and conversions that options and specs share. */
#ifndef WEFT_CORE_VALUE_H
#define WEFT_CORE_VALUE_H

#include <weft/parameters.h>

#define REPEAT_THE_OPTION "for several values in a sweep, repeat the option"

/* Checks `text` and gives its canonical spelling, which the caller frees. Paths are resolved
   against `base`. The message does not name the parameter. */
weft_status value_check(const weft_parameter *parameter, const char *text, const char *base,
                        char **canonical, weft_error *error);

/* Conversions of checked text. NULL reads as 0. */
int64_t value_integer(const weft_parameter *parameter, const char *text);
double value_real(const char *text);

/* Reads sides such as 4x6x8 and returns how many there are, or 0 if the text is anything else. */
unsigned value_sides(const char *text, uint32_t sides[WEFT_MAX_DIMENSIONS]);

/* The name that starts a spec, cut short if it does not fit. */
enum { SPEC_NAME_SIZE = 64 };
const char *spec_name(const char *spec, char name[SPEC_NAME_SIZE]);

#endif
