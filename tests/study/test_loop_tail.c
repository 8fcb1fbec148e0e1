#include "made_up.h"

#include <stdlib.h>

#include "study/build.h"

extern const Study study_loop_tail;

enum { EVEN, RANDOM, LONG_TAIL, SORTED, REGROUP, REGROUP_RANDOM, VARIANTS };

static const char *conclude(void **state, MadeUpDevice device) {
    return made_up_conclude(*state, &study_loop_tail, device).findings;
}

static MadeUp with_tail_costing(double factor, const char *variant) {
    return (MadeUp){1000 * (text_equal(variant, "long-tail") ? factor
                            : text_equal(variant, "random")  ? 2
                            : strstr(variant, "regroup")     ? 3
                                                             : 1)};
}

static MadeUp waiting_for_the_subgroup(const Params *params, const char *variant) {
    return with_tail_costing(params_number(params, "mean") > 4 ? 7 : 1.5, variant);
}

static MadeUp waiting_for_the_workgroup(const Params *params, const char *variant) {
    (void)params;
    return with_tail_costing(15, variant);
}

static MadeUp waiting_in_small_teams(const Params *params, const char *variant) {
    (void)params;
    return with_tail_costing(3, variant);
}

static MadeUp never_waiting(const Params *params, const char *variant) {
    (void)params;
    return with_tail_costing(1, variant);
}

static MadeUp waiting_noisily(const Params *params, const char *variant) {
    return (MadeUp){waiting_for_the_subgroup(params, variant).ns, .noise = 0.5};
}

static void the_claim_holds_when_the_time_matches_the_longest_lanes(void **state) {
    const char *findings = conclude(state, waiting_for_the_subgroup);
    assert_contains(findings,
                    "the last one? Yes: with a few very long loops, the same total work takes 7.00× as long");
    assert_contains(findings, "wait? For the last of its subgroup, which predicts 7.");
    assert_contains(findings, "At a mean of 4 trips, the work takes 1.50× as long");
    assert_contains(findings, "random lengths cost? The work takes 2.00× as long");
    assert_contains(findings, "cure the long tail? Yes: the work takes the same time");
    assert_contains(findings, "for the long tail? Yes: from a mean of 16 trips, it takes 57% less time");
    assert_contains(findings, "for random lengths? No: in the longest loops, it takes 1.50× as long");
    assert_contains(findings,
                    "For the long tail at a mean of 4 trips, it takes 2.00× as long as the plain loop");
}

static void any_other_time_is_told_apart(void **state) {
    assert_contains(conclude(state, waiting_for_the_workgroup), "For more than its own subgroup");
    assert_contains(conclude(state, waiting_for_the_workgroup), "at every mean that was tried");
    assert_contains(conclude(state, waiting_in_small_teams), "For less than its whole subgroup");
    assert_contains(conclude(state, never_waiting), "the last one? No");
    assert_lacks(conclude(state, never_waiting), "For whom");
    assert_contains(conclude(state, waiting_noisily), "Perhaps for the last of its subgroup");
}

static uint64_t trips_at(const Variant *variant, size_t index) {
    Bytes trips = variant->resources.items[0].fill.bytes;
    return scalar_load(SCALAR_U32, trips.data, index % (trips.size / sizeof(uint32_t))).bits;
}

static double mean_of_longest(const Variant *variant, size_t lanes) {
    uint64_t count = variant->resources.items[0].count, sum = 0;
    for (size_t first = 0; first < count; first += lanes) {
        uint64_t longest = 0;
        for (size_t lane = 0; lane < lanes; lane++) {
            longest = MAX_OF(longest, trips_at(variant, first + lane));
        }
        sum += longest;
    }
    return (double)(sum * lanes) / (double)count;
}

static void every_spread_has_exactly_the_same_total(void **state) {
    Experiment experiment = made_up_build(*state, &study_loop_tail, PARAMS({"mean", .number = 64}));
    assert_int_equal(experiment.variants.count, VARIANTS);
    LIST_EACH (const Variant, variant, &experiment.variants) {
        assert_near(mean_of_longest(variant, 1), 64, 0);
    }
    assert_near(mean_of_longest(&experiment.variants.items[EVEN], 32), 64, 0);
    assert_near(mean_of_longest(&experiment.variants.items[SORTED], 32), 64, 1);
    assert_near(made_up_difference(&experiment, "regroup", &experiment, "long-tail"), 0, 0);
    assert_near(made_up_difference(&experiment, "regroup-random", &experiment, "random"), 0, 0);
    assert_near(made_up_difference(&experiment, "even", &experiment, "long-tail"), 1, 0.02);
}

static void the_prediction_is_the_mean_of_the_longest_lanes(void **state) {
    Experiment experiment = made_up_build(*state, &study_loop_tail, PARAMS({"mean", .number = 64}));
    for (size_t i = RANDOM; i <= LONG_TAIL; i++) {
        const Variant *variant = &experiment.variants.items[i];
        double noted = strtod(strrchr(variant->note, ' '), NULL);
        assert_near(noted, mean_of_longest(variant, 32) / 64, 0.005);
        assert_int_equal(variant->passes.items[0].dispatch.subgroup_size, 32);
    }
    // The greatest of n uniform numbers has the mean n / (n + 1).
    assert_near(mean_of_longest(&experiment.variants.items[RANDOM], 32) / 64, 2 * 32.0 / 33, 0.02);
}

static void a_grid_covers_its_items_in_rows_that_any_device_accepts(void **state) {
    (void)state;
    const uint32_t counts[] = {1, 256, 257, 65535 * 256, 65535 * 256 + 1, 1U << 24, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Dispatch dispatch = grid_dispatch((Shader){0}, (Bytes){0}, counts[i], 256);
        uint64_t needed = ((uint64_t)counts[i] + 255) / 256;
        assert_in_range(dispatch.groups[0], 1, 65535);
        assert_in_range((uint64_t)dispatch.groups[0] * dispatch.groups[1], needed,
                        needed + dispatch.groups[1] - 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_claim_holds_when_the_time_matches_the_longest_lanes),
        TEST(any_other_time_is_told_apart),
        TEST(every_spread_has_exactly_the_same_total),
        TEST(the_prediction_is_the_mean_of_the_longest_lanes),
        TEST(a_grid_covers_its_items_in_rows_that_any_device_accepts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
