#include "support/testing.h"

#include "measure/clock_gauge.h"
#include "measure/simulation.h"
#include "stats/stats.h"

static void a_clear_difference_stops_long_before_the_budget(void **state) {
    Simulation device = {1e5, 3, .noise = 0.005};
    Sampled sampled = simulate(*state, &device, 1);
    assert_int_equal(sampled.ratios[1].verdict, VERDICT_SLOWER);
    assert_near(sampled.ratios[1].value, 3, 0.03);
    assert_int_equal(sampled.ratios[0].verdict, VERDICT_NONE);
    assert_true(device.now_ns < 1e8);
}

static void noise_spends_the_budget_and_no_more(void **state) {
    Simulation device = {1e6, 1, .noise = 0.3, .max_time_s = 0.5};
    Sampled sampled = simulate(*state, &device, 1);
    assert_int_equal(sampled.ratios[1].verdict, VERDICT_UNCLEAR);
    assert_near(device.now_ns, 0.5e9, 0.05e9);
}

static void only_a_hopeless_variant_is_dropped_early(void **state) {
    Sampled slow = simulate(*state, &(Simulation){1e5, 3, .noise = 0.005, .hopeless_ratio = 2}, 1);
    assert_int_equal(slow.samples[1].count, 3);
    assert_int_equal(slow.ratios[1].verdict, VERDICT_NONE);
    Sampled near = simulate(*state, &(Simulation){1e5, 1.9, .noise = 0.005, .hopeless_ratio = 2}, 1);
    assert_near(near.ratios[1].value, 1.9, 0.02);
    assert_int_equal(near.samples[0].count, near.samples[1].count);
}

// Of 200 runs.
static int verdicts_at(Arena *arena, double ratio, double *mean_ns) {
    int verdicts = 0;
    *mean_ns = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        Simulation device = {1e6, ratio, .noise = 0.005, .max_time_s = 1};
        verdicts += simulate(arena, &device, seed).ratios[1].verdict != VERDICT_UNCLEAR;
        *mean_ns += device.now_ns / 200;
    }
    return verdicts;
}

static void a_ratio_on_the_threshold_does_not_spend_the_budget(void **state) {
    double mean_ns = 0;
    assert_in_range(verdicts_at(*state, 1.01, &mean_ns), 0, 10);
    assert_true(mean_ns < 0.5e9);
}

static void a_ratio_beside_the_threshold_still_gets_its_verdict(void **state) {
    double mean_ns = 0;
    assert_in_range(verdicts_at(*state, 1.015, &mean_ns), 194, 200);
    assert_in_range(verdicts_at(*state, 1.005, &mean_ns), 194, 200);
    assert_in_range(verdicts_at(*state, 1.012, &mean_ns), 175, 200);
    assert_in_range(verdicts_at(*state, 1.008, &mean_ns), 175, 200);
    assert_int_equal(verdicts_at(*state, 1, &mean_ns), 200);
}

static void slow_dispatches_still_get_the_fewest_rounds_one_at_a_time(void **state) {
    Simulation device = {1e9, 1.5};
    Sampled sampled = simulate(*state, &device, 1);
    assert_int_equal(sampled.samples[0].count, STATS_MIN_PAIRS);
    assert_int_equal(sampled.samples[1].count, STATS_MIN_PAIRS);
    assert_near(device.longest_batch_ns, 1.5e9, 1e4);
}

static void no_batch_comes_near_a_watchdog(void **state) {
    Simulation device = {5e6, 1, .noise = 0.1};
    simulate(*state, &device, 1);
    assert_near(device.longest_batch_ns, SCHEDULE_BATCH_NS, 0.2 * SCHEDULE_BATCH_NS);
}

static void work_outside_the_bracket_counts_from_the_first_batch(void **state) {
    Simulation device = {1e4, 1, .untimed_ns = 4e7};
    simulate(*state, &device, 1);
    assert_near(device.longest_batch_ns, 4e7, 1e6);
}

static void sampling_waits_for_a_slow_climb_to_end(void **state) {
    Simulation device = {1e5, 1, .noise = 0.002, .cold_ns = 1e8};
    Sampled sampled = simulate(*state, &device, 1);
    assert_true(sampled.warm_up_ns >= 1e8);
    assert_near(stats_median(sampled.samples[0].items, sampled.samples[0].count), 1e5, 200);
}

static void either_variant_goes_first_as_the_seed_decides(void **state) {
    Simulation first = {1e5, 1, .noise = 0.2};
    Simulation same = first;
    Simulation other = first;
    simulate(*state, &first, 1);
    simulate(*state, &same, 1);
    simulate(*state, &other, 2);
    assert_near((double)first.baseline_first / (double)first.rounds, 0.5, 0.05);
    assert_int_equal(first.baseline_first, same.baseline_first);
    assert_int_not_equal(first.baseline_first, other.baseline_first);
}

typedef struct {
    double now_ns, wakes_at_ns;
    GaugeHistory history;
} SleepyGpu;

static bool read_sleepy(void *context, size_t count, double *time_ns, Error *error) {
    (void)error;
    SleepyGpu *gpu = context;
    *time_ns = gpu->now_ns < gpu->wakes_at_ns ? 5e5 : 1e5;
    gpu->now_ns += (double)count * *time_ns;
    return true;
}

static double sleepy_now(void *context) {
    return ((SleepyGpu *)context)->now_ns;
}

// Wakes the GPU, then takes ten batches of ten samples in that time.
static double slowdown_of(Arena *arena, SleepyGpu *gpu, double sampling_ns) {
    Gauge gauge = {&gpu->history, gpu, read_sleepy, sleepy_now};
    Error error;
    assert_succeeds(gauge_wake(&gauge, &error), &error);
    for (int batch = 0; batch < 10; batch++) {
        GaugeReading reading = {10};
        gpu->now_ns += sampling_ns / 10;
        read_sleepy(gpu, 0, &reading.time_ns, &error);
        LIST_ADD(arena, &gauge.readings, reading);
    }
    return gauge_slowdown(&gauge, 100, 1);
}

static void a_steady_but_low_clock_is_waited_out(void **state) {
    SleepyGpu gpu = {.wakes_at_ns = 4e8, .history = {1e5}};
    assert_near(slowdown_of(*state, &gpu, 0), 0, 0);
    assert_near(gpu.now_ns, 4e8, 3e7);
}

static void a_clock_that_stays_low_is_reported_and_waited_for_only_once(void **state) {
    SleepyGpu gpu = {.wakes_at_ns = 1e12, .history = {1e5}};
    slowdown_of(*state, &gpu, 0);
    assert_near(slowdown_of(*state, &gpu, 0), 5, 0);
    assert_near(gpu.now_ns, 2e9, 1e8);
}

static void a_clock_that_rises_during_sampling_did_not_hold(void **state) {
    assert_near(slowdown_of(*state, &(SleepyGpu){.wakes_at_ns = 4e8}, 5e8), 5, 0);
}

static void a_dip_counts_when_it_covers_a_third_of_the_kept_samples(void **state) {
    Gauge gauge = {&(GaugeHistory){1e5}};
    LIST_ADD(*state, &gauge.readings, (GaugeReading){500, 1e5});
    LIST_ADD(*state, &gauge.readings, (GaugeReading){40, 1.12e5});
    LIST_ADD(*state, &gauge.readings, (GaugeReading){60, 1e5});
    assert_near(gauge_slowdown(&gauge, 100, 1), 1.12, 1e-9);
    assert_near(gauge_slowdown(&gauge, 60, 1), 0, 0);
    assert_near(gauge_slowdown(&gauge, 200, 1), 0, 0);
    assert_near(gauge_slowdown(&gauge, 200, 1.21), 1.21, 0);
}

static void a_slightly_low_clock_is_reported_without_a_wait(void **state) {
    SleepyGpu gpu = {.history = {0.93e5}};
    assert_near(slowdown_of(*state, &gpu, 0), 1.075, 0.001);
    assert_near(gpu.now_ns, 3e5, 0);
}

static void a_dispatch_of_a_hundred_ticks_gets_a_verdict(void **state) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Simulation same = {3000 + (double)seed, 1, .noise = 0.005, .tick_ns = 32, .poll_ns = 170};
        Simulation slower = {3000 + (double)seed, 1.02, .noise = 0.005, .tick_ns = 32, .poll_ns = 170};
        assert_int_equal(simulate(*state, &same, seed).ratios[1].verdict, VERDICT_SAME);
        assert_int_equal(simulate(*state, &slower, seed).ratios[1].verdict, VERDICT_SLOWER);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_clear_difference_stops_long_before_the_budget),
        TEST(noise_spends_the_budget_and_no_more),
        TEST(only_a_hopeless_variant_is_dropped_early),
        TEST(a_ratio_on_the_threshold_does_not_spend_the_budget),
        TEST(a_ratio_beside_the_threshold_still_gets_its_verdict),
        TEST(slow_dispatches_still_get_the_fewest_rounds_one_at_a_time),
        TEST(no_batch_comes_near_a_watchdog),
        TEST(work_outside_the_bracket_counts_from_the_first_batch),
        TEST(sampling_waits_for_a_slow_climb_to_end),
        TEST(either_variant_goes_first_as_the_seed_decides),
        TEST(a_dispatch_of_a_hundred_ticks_gets_a_verdict),
        TEST(a_steady_but_low_clock_is_waited_out),
        TEST(a_clock_that_stays_low_is_reported_and_waited_for_only_once),
        TEST(a_dip_counts_when_it_covers_a_third_of_the_kept_samples),
        TEST(a_slightly_low_clock_is_reported_without_a_wait),
        TEST(a_clock_that_rises_during_sampling_did_not_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
