/* The built-in patterns. */
#include <weft/pattern.h>

#define EACH_PATTERN(X)                                                                            \
    X(uniform)                                                                                     \
    X(transpose)                                                                                   \
    X(bitcomp) X(complement) X(bitrev) X(shuffle) X(tornado) X(neighbor) X(randperm) X(hotspot)    \
        X(adversarial) X(half) X(mix) X(split) X(matrix) X(background) X(diagonal) X(asymmetric)   \
            X(taper64) X(bad_dragon) X(badperm_yarc)

#define DECLARE(name) extern const weft_pattern_descriptor name##_pattern;
#define LIST(name) &name##_pattern.about,

EACH_PATTERN(DECLARE)

const weft_descriptor *const builtin_patterns[] = {EACH_PATTERN(LIST) NULL};
