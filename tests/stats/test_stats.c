#include "support/testing.h"

#include "stats/stats.h"

static void medians_and_quantiles_interpolate(void **state) {
    (void)state;
    assert_near(stats_median((double[]){9, 1, 5}, 3), 5, 0);
    assert_near(stats_median((double[]){4, 1, 3, 2}, 4), 2.5, 0);
    assert_near(stats_median((double[]){7}, 1), 7, 0);
    assert_near(stats_quantile((double[]){40, 10, 20, 30, 50}, 5, 0.25), 20, 0);
    assert_near(stats_quantile((double[]){40, 10}, 2, 1), 40, 0);
}

static void a_dip_of_the_clock_shows_and_a_stray_sample_does_not(void **state) {
    (void)state;
    double dipped[] = {1185, 1184, 1185, 1444, 1443, 1443, 1444, 1444, 1443, 1444, 1184};
    assert_near(stats_median_over_best(dipped, COUNT_OF(dipped)), 1443.0 / 1185, 1e-12);
    assert_near(stats_median_over_best((double[]){100, 50, 100, 100, 900, 100}, 6), 1, 0);
}

static void a_verdict_takes_the_whole_interval(void **state) {
    (void)state;
    assert_int_equal(stats_verdict(1.011, 1.5, 1), VERDICT_SLOWER);
    assert_int_equal(stats_verdict(1.009, 1.5, 1), VERDICT_UNCLEAR);
    assert_int_equal(stats_verdict(0.5, 0.989, 1), VERDICT_FASTER);
    assert_int_equal(stats_verdict(0.5, 0.991, 1), VERDICT_UNCLEAR);
    assert_int_equal(stats_verdict(0.991, 1.009, 1), VERDICT_SAME);
    assert_int_equal(stats_verdict(1.02, 1.04, 5), VERDICT_SAME);
    assert_int_equal(stats_verdict(0.9, 1.1, 1), VERDICT_UNCLEAR);
}

static void pairing_cancels_what_both_variants_share(void **state) {
    (void)state;
    double baseline[20];
    double variant[20];
    for (int i = 0; i < 20; i++) {
        baseline[i] = 1000 + 100 * i;
        variant[i] = 3 * baseline[i];
    }
    Ratio ratio = stats_paired_ratio(&(Pairs){variant, baseline, 20, .threshold_percent = 1});
    assert_near(ratio.low, 3, 1e-9);
    assert_near(ratio.high, 3, 1e-9);
    assert_int_equal(ratio.verdict, VERDICT_SLOWER);
    assert_true(stats_is_settled(ratio));
}

static void too_few_pairs_give_no_ratio_and_six_give_their_range(void **state) {
    (void)state;
    double baseline[] = {100, 100, 100, 100, 100, 100};
    double variant[] = {150, 110, 120, 130, 120, 200};
    assert_int_equal(stats_paired_ratio(&(Pairs){variant, baseline, 5}).verdict, VERDICT_NONE);
    Ratio ratio = stats_paired_ratio(&(Pairs){variant, baseline, 6});
    assert_near(ratio.low, 1.1, 1e-9);
    assert_near(ratio.high, 2, 1e-9);
    assert_false(stats_is_settled(ratio));
}

static void equal_ticks_do_not_prove_equal_times(void **state) {
    (void)state;
    double times[100];
    for (int i = 0; i < 100; i++) {
        times[i] = 320;
    }
    Ratio ratio = stats_paired_ratio(&(Pairs){times, times, 100, .resolution = 32, .threshold_percent = 1});
    assert_near(ratio.high, 1.05 * 1.05, 1e-9);
    assert_int_equal(ratio.verdict, VERDICT_UNCLEAR);
}

static void short_times_with_many_strays_are_judged_by_their_medians(void **state) {
    (void)state;
    double baseline[200];
    double variant[200];
    for (size_t i = 0; i < COUNT_OF(variant); i++) {
        baseline[i] = 5000;
        variant[i] = i % 10 < 3 ? 9000 : 4800;
    }
    assert_near(stats_paired_ratio(&(Pairs){variant, baseline, COUNT_OF(variant), 32, 1}).value, 0.96, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(short_times_with_many_strays_are_judged_by_their_medians),
        TEST(medians_and_quantiles_interpolate),
        TEST(a_dip_of_the_clock_shows_and_a_stray_sample_does_not),
        TEST(a_verdict_takes_the_whole_interval),
        TEST(pairing_cancels_what_both_variants_share),
        TEST(too_few_pairs_give_no_ratio_and_six_give_their_range),
        TEST(equal_ticks_do_not_prove_equal_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
