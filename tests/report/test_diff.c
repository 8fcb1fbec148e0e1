#include "support/testing.h"

#include <math.h>

#include "base/random.h"
#include "report/diff.h"
#include "report/diff_report.h"
#include "stats/stats.h"
#include "support/sample_results.h"

static Result with_variant(Arena *arena, VariantResult variant) {
    Result result = sample_case(arena);
    result.experiments.items[0].variants.items[0] = variant;
    result.experiments.items[0].variants.count = 1;
    return result;
}

static Diff diff_of(Arena *arena, VariantResult old, VariantResult new) {
    Result results[] = {with_variant(arena, old), with_variant(arena, new)};
    const Result *lasting = arena_copy(arena, results, sizeof results);
    return diff_results(arena, &lasting[0], &lasting[1], 5);
}

static const char *verdict_of(Arena *arena, double old_ns, double new_ns, double spread) {
    return change_name(
        diff_of(arena, sample_variant(arena, "a", old_ns, spread), sample_variant(arena, "a", new_ns, spread))
            .changes.items);
}

static void a_regression_must_clear_the_threshold_and_the_drift(void **state) {
    assert_string_equal(verdict_of(*state, 100e3, 101e3, 0.01), "same");
    assert_string_equal(verdict_of(*state, 100e3, 106e3, 0.01), "unclear");
    assert_string_equal(verdict_of(*state, 100e3, 110e3, 0.01), "slower");
    assert_string_equal(verdict_of(*state, 100e3, 90e3, 0.01), "faster");
}

static void noise_and_the_floor_widen_the_interval(void **state) {
    assert_string_equal(verdict_of(*state, 100e3, 120e3, 0.5), "unclear");
    assert_string_equal(verdict_of(*state, 100e3, 200e3, 0.5), "slower");
    assert_string_equal(verdict_of(*state, 2500, 2750, 0.01), "unclear");
}

static void a_slow_outlier_cannot_hide_a_regression(void **state) {
    VariantResult old = {"a", .median_ns = 1e8};
    VariantResult new = {"a", .median_ns = 2e8};
    for (int i = 0; i < 6; i++) {
        LIST_ADD(*state, &old.samples_ns, 1e8);
        LIST_ADD(*state, &new.samples_ns, i ? 2e8 : 8e8);
    }
    assert_int_equal(diff_of(*state, old, new).regressions, 1);
}

static void a_dip_excuses_only_its_own_size_and_run(void **state) {
    Result old = with_variant(*state, sample_variant(*state, "a", 100e3, 0.001));
    Result dipped = with_variant(*state, sample_variant(*state, "a", 110e3, 0.001));
    Result worse = with_variant(*state, sample_variant(*state, "a", 125e3, 0.001));
    dipped.experiments.items[0].clock_slowdown = worse.experiments.items[0].clock_slowdown = 1.1;
    Diff diff = diff_results(*state, &old, &dipped, 5);
    assert_int_equal(diff.regressions, 0);
    assert_contains(text_join(*state, &diff.warnings, " "), "up to 10% more time is allowed for");
    assert_int_equal(diff_results(*state, &old, &worse, 5).regressions, 1);
    worse.experiments.items[0].clock_slowdown = 0;
    assert_int_equal(diff_results(*state, &dipped, &worse, 5).regressions, 1);
}

static void the_conclusion_admits_what_noise_could_hide(void **state) {
    VariantResult noisy = sample_variant(*state, "a", 1e5, 0.5);
    Diff diff = diff_of(*state, noisy, noisy);
    assert_contains(diff_conclusion(*state, &diff), "could hide one in 1");
}

static VariantResult noisy_variant(Arena *arena, Random *random) {
    VariantResult variant = {.name = "a"};
    for (int i = 0; i < 11; i++) {
        LIST_ADD(arena, &variant.samples_ns, 1e6 * exp(random_unit(random))); // quartiles 65% apart
    }
    variant.median_ns = stats_median(variant.samples_ns.items, variant.samples_ns.count);
    return variant;
}

static void few_noisy_samples_seldom_fail(void **state) {
    Random random = {1};
    size_t failures = 0;
    for (int pair = 0; pair < 1000; pair++) {
        VariantResult old = noisy_variant(*state, &random);
        failures += diff_of(*state, old, noisy_variant(*state, &random)).regressions;
    }
    assert_in_range(failures, 0, 10);
}

static void of_all_changes_of_status_only_becoming_wrong_fails(void **state) {
    static const char *const expected[3][3] = {{"not timed", "became wrong", "now skipped"},
                                               {"fixed", "still wrong", "now skipped"},
                                               {"now runs", "became wrong", "still skipped"}};
    for (Status old = STATUS_OK; old <= STATUS_SKIPPED; old++) {
        for (Status new = STATUS_OK; new <= STATUS_SKIPPED; new ++) {
            Diff diff = diff_of(*state, (VariantResult){"a", old}, (VariantResult){"a", new});
            assert_string_equal(change_name(diff.changes.items), expected[old][new]);
            assert_int_equal(diff_fails(&diff), old != STATUS_WRONG && new == STATUS_WRONG);
            assert_contains(diff_conclusion(*state, &diff), "No times were compared");
        }
    }
}

static void comparing_nothing_is_not_called_no_regression(void **state) {
    Diff diff = diff_of(*state, sample_variant(*state, "a", 1e5, 0), sample_variant(*state, "b", 1e6, 0));
    assert_string_equal(change_name(&diff.changes.items[0]), "added");
    assert_string_equal(change_name(&diff.changes.items[1]), "removed");
    assert_contains(diff_conclusion(*state, &diff), "Nothing was compared");
}

static void experiments_match_by_id_in_any_order(void **state) {
    Result old = sample_study(*state);
    Result new = sample_study(*state);
    new.experiments.items[0] = new.experiments.items[--new.experiments.count];
    Diff diff = diff_results(*state, &old, &new, 5);
    assert_int_equal(diff.timed, 4);
    assert_false(diff_fails(&diff));
    assert_string_equal(diff.changes.items[5].experiment, "demo/depth=1");
    assert_contains(diff_conclusion(*state, &diff), "2 variants of the old result are gone");
}

static void unlike_conditions_are_warned_of(void **state) {
    Result old = sample_case(*state);
    Result new = sample_case(*state);
    assert_int_equal(diff_results(*state, &old, &new, 5).warnings.count, 0);
    new.device.name = "Other GPU";
    new.device.driver = "Other 3";
    new.settings.evict = true;
    new.experiments.items[0].other_work_bytes = 24 * OTHER_WORK_UNIT;
    new.incomplete = "interrupted";
    new.experiments.items[0].variants.items[0].outputs.items[0].count = 1;
    Diff diff = diff_results(*state, &old, &new, 5);
    const char *warnings = text_join(*state, &diff.warnings, "\n");
    assert_contains(warnings, "devices differ: Example GPU, then Other GPU");
    assert_contains(warnings, "drivers differ");
    assert_contains(warnings, "only the new run evicted");
    assert_contains(warnings, "had another --other-work: 0M, then 24M");
    assert_contains(warnings, "incomplete: interrupted");
    assert_contains(warnings, "1 variant differ in size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_regression_must_clear_the_threshold_and_the_drift),
        TEST(noise_and_the_floor_widen_the_interval),
        TEST(a_slow_outlier_cannot_hide_a_regression),
        TEST(a_dip_excuses_only_its_own_size_and_run),
        TEST(the_conclusion_admits_what_noise_could_hide),
        TEST(few_noisy_samples_seldom_fail),
        TEST(of_all_changes_of_status_only_becoming_wrong_fails),
        TEST(comparing_nothing_is_not_called_no_regression),
        TEST(experiments_match_by_id_in_any_order),
        TEST(unlike_conditions_are_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
