#include "support/testing.h"

#include "core/random.h"
#include "core/statistics.h"

#include <math.h>

enum { LENGTH = 96, TRIALS = 2000 };

/* x[i] = memory * x[i-1] + drift + noise of variance 1, from x = 0 long before the series. */
static void autoregress(uint64_t trial, double memory, double drift, double *series)
{
    enum { LEAD_IN = 50 };
    double value = 0;
    for (uint64_t i = 0; i < LEAD_IN + LENGTH; i++) {
        double uniform = weft_random_unit(random_bits(1, RANDOM_ARRIVAL, trial, i));
        value = memory * value + drift + (uniform - 0.5) * sqrt(12);
        if (i >= LEAD_IN)
            series[i - LEAD_IN] = value;
    }
}

static void student_matches_its_tables(void **state)
{
    (void)state;
    ASSERT_NEAR(student_t95(1), 12.706, 0.001);
    ASSERT_NEAR(student_t95(5), 2.5706, 0.002);
    ASSERT_NEAR(student_t95(10), 2.2281, 0.0002);
    ASSERT_NEAR(student_t95(120), 1.9799, 0.0002);
}

static void moments_give_the_textbook_interval(void **state)
{
    (void)state;
    Moments moments = {0};
    moments_add(&moments, 1);
    assert_true(isnan(moments_ci95(&moments)));
    moments_add(&moments, 2);
    moments_add(&moments, 3);
    ASSERT_NEAR(moments.mean, 2, 0);
    ASSERT_NEAR(moments_ci95(&moments), 4.3027 / sqrt(3), 1e-9);
}

static void batch_means_cover_a_correlated_mean(void **state)
{
    (void)state;
    for (int tenths = 0; tenths <= 6; tenths += 3) {
        double series[LENGTH], correlation = 0, covered = 0;
        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            autoregress(trial, tenths / 10.0, 0, series);
            double mean = 0;
            for (size_t i = 0; i < LENGTH; i++)
                mean += series[i] / LENGTH;
            covered += fabs(mean) <= batch_means_ci95(series, LENGTH, LENGTH / 12);
            correlation += lag_one_correlation(series, LENGTH);
        }
        ASSERT_NEAR(covered / TRIALS, 0.95, 0.02);
        ASSERT_NEAR(correlation / TRIALS, tenths / 10.0, 0.05);
    }
}

static void the_transient_is_cut_where_it_ends(void **state)
{
    (void)state;
    double series[LENGTH];
    autoregress(0, 0, 0, series);
    for (size_t i = 0; i < 20; i++)
        series[i] -= 10;
    assert_in_range(transient_length(series, LENGTH), 20, 30);
    autoregress(0, 1, 2, series);
    assert_true(transient_length(series, LENGTH) > LENGTH / 2);
}

static void only_a_drifting_level_scores_high(void **state)
{
    (void)state;
    for (uint64_t trial = 0; trial < 200; trial++) {
        double series[LENGTH];
        autoregress(trial, 0.5, 0, series);
        assert_true(rise_score(series, LENGTH, 16) < 1.5);
        autoregress(trial, 1, 1.5, series);
        assert_true(rise_score(series, LENGTH, 16) > 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_matches_its_tables),
        cmocka_unit_test(moments_give_the_textbook_interval),
        cmocka_unit_test(batch_means_cover_a_correlated_mean),
        cmocka_unit_test(the_transient_is_cut_where_it_ends),
        cmocka_unit_test(only_a_drifting_level_scores_high),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
