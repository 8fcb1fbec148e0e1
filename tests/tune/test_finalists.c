#include "support/testing.h"

#include "measure/bench.h"
#include "tune/finalists.h"

// A last round in which the variants take these times, give or take 0.1%. One without a time is wrong.
static size_t winner_among(Arena *arena, const double *times, size_t count) {
    ExperimentResult result = {0};
    Random random = {1};
    for (size_t i = 0; i < count; i++) {
        VariantResult variant = {.status = times[i] > 0 ? STATUS_OK : STATUS_WRONG,
                                 .median_ns = 1e6 * times[i]};
        for (int round = 0; times[i] > 0 && round < 50; round++) {
            LIST_ADD(arena, &variant.samples_ns, variant.median_ns * (1 + 0.001 * random_unit(&random)));
        }
        variant.ratio = i ? bench_compare(&result, &variant, result.variants.items, 1) : (Ratio){0};
        LIST_ADD(arena, &result.variants, variant);
    }
    return (size_t)(finalists_winner(&result, 1) - result.variants.items);
}

static void a_lead_within_the_threshold_changes_nothing(void **state) {
    assert_int_equal(winner_among(*state, (double[]){1, 0.995, 1.2}, 3), 0);
    assert_int_equal(winner_among(*state, (double[]){1, 0.8, 0.797}, 3), 1);
}

static void a_favourite_that_was_lucky_or_wrong_loses(void **state) {
    assert_int_equal(winner_among(*state, (double[]){1, 0.9, 0.8, 0.85}, 4), 2);
    assert_int_equal(winner_among(*state, (double[]){1, 0, 0.9}, 3), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_lead_within_the_threshold_changes_nothing),
                                       TEST(a_favourite_that_was_lucky_or_wrong_loses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
