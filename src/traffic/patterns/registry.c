/* The built-in patterns. */
#include <weft/pattern.h>

extern const weft_pattern_descriptor uniform_pattern, transpose_pattern, bitcomp_pattern,
    complement_pattern, bitrev_pattern, shuffle_pattern, tornado_pattern, neighbor_pattern,
    randperm_pattern, hotspot_pattern, adversarial_pattern, half_pattern, mix_pattern,
    split_pattern, matrix_pattern, background_pattern, diagonal_pattern, asymmetric_pattern,
    taper64_pattern, bad_dragon_pattern, badperm_yarc_pattern;

const weft_descriptor *const builtin_patterns[] = {
    &uniform_pattern.about,      &transpose_pattern.about,
    &bitcomp_pattern.about,      &complement_pattern.about,
    &bitrev_pattern.about,       &shuffle_pattern.about,
    &tornado_pattern.about,      &neighbor_pattern.about,
    &randperm_pattern.about,     &hotspot_pattern.about,
    &adversarial_pattern.about,  &half_pattern.about,
    &mix_pattern.about,          &split_pattern.about,
    &matrix_pattern.about,       &background_pattern.about,
    &diagonal_pattern.about,     &asymmetric_pattern.about,
    &taper64_pattern.about,      &bad_dragon_pattern.about,
    &badperm_yarc_pattern.about, NULL,
};
