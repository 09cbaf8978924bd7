/* Typed, documented settings, and the `name:value,key=value` specs that give them values. */
#ifndef WEFT_PARAMETERS_H
#define WEFT_PARAMETERS_H

#include <weft/status.h>

typedef enum weft_value_kind {
    WEFT_INTEGER, /* from `least` to `most` */
    WEFT_REAL,    /* finite, from `least` to `most` */
    WEFT_FLAG,    /* yes/no, true/false, on/off or 1/0 */
    WEFT_CHOICE,  /* one of `choices`, in any letter case */
    WEFT_SIDES,   /* such as 4x6x8, each side from `least` to `most` */
    WEFT_TEXT,    /* checked by whoever reads it */
    WEFT_PATH,    /* relative to the file that names it */
    WEFT_SPEC     /* name:value,key=value */
} weft_value_kind;

#define WEFT_MAX_DIMENSIONS 32

typedef struct weft_parameter {
    const char *name;
    weft_value_kind kind;
    const char *fallback; /* the default as a user would type it, or NULL */
    double least, most;
    const char *help;    /* one line */
    const char *choices; /* separated by '|' */
    bool positional;     /* its value may stand first in a spec, without the name */
    bool required;
} weft_parameter;

/* The values that one spec gives to a list of parameters, already checked against it. */
typedef struct weft_arguments weft_arguments;

/* Parses what follows the colon of `spec` against `parameters`, a list that ends with a NULL
   name or is NULL itself. Relative paths are resolved against the folder `base`, or the working
   folder if that is NULL. Text and paths run up to the next `,name=` of a known parameter. */
WEFT_API weft_status weft_arguments_parse(const char *spec, const weft_parameter *parameters,
                                          const char *base, weft_arguments **arguments,
                                          weft_error *error);

/* Frees it. NULL is allowed. */
WEFT_API void weft_arguments_destroy(weft_arguments *arguments);

/* The spec with its paths made absolute, which means the same from any folder. */
WEFT_API const char *weft_arguments_spec(const weft_arguments *arguments);

/* Whether the spec itself names the parameter. */
WEFT_API bool weft_argument_given(const weft_arguments *arguments, const char *name);

/* A parameter's value or its default; NULL or 0 if it has neither. A flag reads as the integer 0
   or 1, and a choice as its position in `choices`. */
WEFT_API const char *weft_argument_text(const weft_arguments *arguments, const char *name);
WEFT_API int64_t weft_argument_integer(const weft_arguments *arguments, const char *name);
WEFT_API double weft_argument_real(const weft_arguments *arguments, const char *name);

/* Writes a WEFT_SIDES value to `sides` and returns how many there are. */
WEFT_API unsigned weft_argument_sides(const weft_arguments *arguments, const char *name,
                                      uint32_t sides[WEFT_MAX_DIMENSIONS]);

#endif
