// The interval's promise, with the schedule stopping wherever it likes: it holds the true ratio 95 times in
// 100.
#include "support/testing.h"

#include "measure/simulation.h"

enum { RUNS = 400 };

static void assert_covered(Simulation device) {
    int covered = 0;
    int false_verdicts = 0;
    device.max_time_s = device.max_time_s > 0 ? device.max_time_s : 0.25;
    for (uint64_t seed = 1; seed <= RUNS; seed++) {
        Arena arena = {0};
        Simulation fresh = device;
        Ratio ratio = simulate(&arena, &fresh, seed).ratios[1];
        covered += ratio.low <= device.ratio && device.ratio <= ratio.high;
        false_verdicts += (ratio.verdict == VERDICT_SLOWER && device.ratio <= 1.01) ||
                          (ratio.verdict == VERDICT_FASTER && device.ratio >= 0.99) ||
                          (ratio.verdict == VERDICT_SAME && device.ratio >= 1.01);
        arena_free(&arena);
    }
    print_message("covered in %d of %d runs, with %d false verdicts\n", covered, RUNS, false_verdicts);
    assert_in_range(covered, RUNS * 95 / 100, RUNS);
    assert_in_range(false_verdicts, 0, RUNS * 5 / 100);
}

static void with_plain_noise(void **state) {
    (void)state;
    assert_covered((Simulation){1e6, 1, .noise = 0.01});
}

// Here every look is another chance of a false verdict, and only the budget ends the looking.
static void with_the_truth_exactly_on_the_threshold(void **state) {
    (void)state;
    assert_covered((Simulation){1e6, 1.01, .noise = 0.005, .max_time_s = 1});
}

static void with_outliers(void **state) {
    (void)state;
    assert_covered((Simulation){5e5, 1.03, .noise = 0.01, .outliers = 0.1});
}

static void with_drift(void **state) {
    (void)state;
    assert_covered((Simulation){5e5, 1, .noise = 0.01, .drift = 0.2});
}

static void with_correlated_samples(void **state) {
    (void)state;
    assert_covered((Simulation){2e5, 1, .noise = 0.01, .memory = 0.8});
    assert_covered((Simulation){1e6, 1.01, .noise = 0.01, .memory = 0.5});
}

static void with_coarse_ticks(void **state) {
    (void)state;
    assert_covered((Simulation){2e5, 1.012, .noise = 0.001, .tick_ns = 1e4});
    assert_covered((Simulation){3010, 1.01, .noise = 0.001, .tick_ns = 32, .max_time_s = 0.01});
    assert_covered(
        (Simulation){3070, 1.01, .outliers = 0.03, .tick_ns = 32, .poll_ns = 170, .max_time_s = 0.02});
    assert_covered((Simulation){1001, 1.01, .tick_ns = 32, .max_time_s = 0.01});
}

static void with_everything_at_once(void **state) {
    (void)state;
    assert_covered((Simulation){3e5, 1.02, .noise = 0.02, .outliers = 0.05, .drift = 0.1, .memory = 0.5,
                                .tick_ns = 1e3});
}

static void with_a_budget_that_allows_only_the_fewest_rounds(void **state) {
    (void)state;
    assert_covered((Simulation){1e8, 1, .noise = 0.2});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(with_plain_noise),        TEST(with_the_truth_exactly_on_the_threshold),
        TEST(with_outliers),           TEST(with_drift),
        TEST(with_correlated_samples), TEST(with_coarse_ticks),
        TEST(with_everything_at_once), TEST(with_a_budget_that_allows_only_the_fewest_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
