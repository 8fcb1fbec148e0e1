#include "made_up.h"

extern const Study study_dead_path;

static Conclusions conclude(void **state, MadeUpDevice device) {
    return made_up_conclude(*state, &study_dead_path, device);
}

static bool has_dead_path(const char *variant) {
    return !strstr(variant, "spec") && !text_equal(variant, "pipelines");
}

static MadeUp with_free_paths(const Params *params, const char *variant) {
    double registers = 16 + (has_dead_path(variant) ? params_number(params, "values") : 0);
    return (MadeUp){1000, .registers = registers, .code_size = 2048};
}

// Beyond 64 registers or 8 KiB, fewer threads fit, and a path bound by memory misses them.
static MadeUp with_scarce_room(const Params *params, const char *variant) {
    MadeUp time = with_free_paths(params, variant);
    bool has_array = has_dead_path(variant) || text_equal(variant, "spec+array");
    if (param_is(params, "live", "memory")) {
        time.ns *= MAX_OF(1, time.registers / 64);
        time.ns *= has_array ? MAX_OF(1, params_number(params, "shared_kib") / 8) : 1;
    }
    return time;
}

// The shuffle stops one loop from being unrolled. In another it costs only without the vote.
static MadeUp with_dear_shuffles(const Params *params, const char *variant) {
    MadeUp time = with_free_paths(params, variant);
    if (strstr(variant, "shuffle") && param_is(params, "live", "load-loop")) {
        time.ns *= param_is(params, "condition", "pushed") ? 1.7 : 1.5;
        time.code_size = 1024;
    } else if (text_equal(variant, "shuffle") && param_is(params, "live", "math-loop")) {
        time.ns *= param_is(params, "condition", "loaded") ? 1.3 : 1.05;
    }
    return time;
}

static MadeUp with_a_dear_branch_among_steps(const Params *params, const char *variant) {
    return (MadeUp){has_dead_path(variant) && param_is(params, "live", "math-loop") ? 2170 : 1000};
}

static MadeUp with_spilled_values(const Params *params, const char *variant) {
    return (MadeUp){with_free_paths(params, variant).ns, .registers = 20};
}

static MadeUp without_subgroups_or_statistics(const Params *params, const char *variant) {
    return (MadeUp){
        strstr(variant, "shuffle") || strstr(variant, "vote") ? 0 : with_scarce_room(params, variant).ns};
}

// Shared memory costs 2% up to 8 KiB, and much from there on. A second pipeline has a price of its own.
static MadeUp with_small_costs(const Params *params, const char *variant) {
    double kib = params_number(params, "shared_kib");
    double branch_ns = kib > 8 ? 2000 : kib > 0 ? 1020 : 1000;
    double pipelines_ns = kib > 8 ? 1000 : 1090;
    return (MadeUp){has_dead_path(variant)             ? branch_ns
                    : text_equal(variant, "pipelines") ? pipelines_ns
                                                       : 1000,
                    .registers = 128};
}

static void small_costs_are_neither_the_onset_nor_a_cure(void **state) {
    Conclusions found = conclude(state, with_small_costs);
    assert_near(made_up_mark(&found, "dead-path-shared-memory"), 16, 0);
    assert_contains(found.findings, "claim registers? Few");
    assert_contains(found.findings, "a dead path that costs? Yes: the shader takes the same time");
    assert_contains(found.findings, "costs little? Little: the shader takes 9.0% more time");
}

static void a_free_dead_path_is_reported_as_free(void **state) {
    Conclusions found = conclude(state, with_free_paths);
    assert_string_equal(
        found.answer,
        "No: when the path holds 200 values at once, the shader takes the same time as without it.");
    assert_contains(
        found.findings,
        "claim registers? Yes: with 200 values in it, the shader has 216 registers instead of 16.\n");
    assert_lacks(found.findings, "×");
    assert_near(made_up_mark(&found, "dead-path-values-memory"), 0, 0);
}

static void the_cost_starts_where_room_runs_out(void **state) {
    Conclusions found = conclude(state, with_scarce_room);
    assert_contains(found.answer,
                    "Yes: when the path holds 200 values at once, the shader takes 3.38× as long");
    assert_contains(found.findings,
                    "bound by memory? From 64 values, the shader takes 1.25× to 3.38× as long");
    assert_contains(found.findings, "bound by memory? From 16 KiB, the shader takes 2.00× to 4.00× as long");
    assert_contains(found.findings, "bound by arithmetic? With 200 values, the shader takes the same time");
    assert_contains(found.findings, "a dead path that costs? Yes: the shader takes the same time");
    assert_contains(found.findings, "only the path is removed? The shader takes 1.00× to 4.00× as long");
    assert_near(made_up_mark(&found, "dead-path-values-memory"), 64, 0);
    assert_near(made_up_mark(&found, "dead-path-shared-memory"), 16, 0);
    assert_near(made_up_mark(&found, "dead-path-values-arithmetic"), 0, 0);
}

static void the_worst_shuffle_and_the_votes_that_help_are_named(void **state) {
    const char *findings = conclude(state, with_dear_shuffles).findings;
    assert_contains(findings, "shuffle in a small dead path cost anything outside a loop? No");
    assert_contains(findings, "in a loop of loads? Yes: the shader takes 1.50× to 1.70× as long");
    assert_contains(findings, "load-loop with a pushed condition shrinks from 2048 to 1024 bytes");
    assert_contains(findings, "uniform with a vote? No");
    assert_contains(findings, "In 1 of 28 shaders: math-loop with a loaded condition takes 23% less time");
}

static void values_that_left_the_registers_are_reported(void **state) {
    assert_contains(conclude(state, with_spilled_values).findings,
                    "do not show what a shortage of registers costs");
}

static void what_the_device_lacks_is_not_judged(void **state) {
    Conclusions found = conclude(state, without_subgroups_or_statistics);
    assert_contains(found.answer, "3.38×");
    assert_contains(found.findings, "Not measured: this device did not run shuffles");
    assert_lacks(found.findings, "registers");
    assert_lacks(found.findings, "vote");
}

static void a_small_path_that_costs_in_one_loop_has_its_finding(void **state) {
    const char *findings = conclude(state, with_a_dear_branch_among_steps).findings;
    assert_contains(
        findings,
        "Does a small dead path cost anything in a loop of arithmetic? Yes: the shader takes 2.17× as long");
    assert_contains(findings, "Does a small dead path cost anything in a loop of loads? No");
}

static void the_probe_shows_the_dead_path_and_its_shuffle(void **state) {
    static const char *const lives[] = {"memory", "arithmetic", "load-loop", "math-loop"};
    for (size_t i = 0; i < 2 * COUNT_OF(lives); i++) {
        bool loaded = i % 2;
        Experiment timed = made_up_build(*state, &study_dead_path,
                                         PARAMS({"live", .text = lives[i / 2]},
                                                {"condition", .text = loaded ? "loaded" : "pushed"},
                                                {"values", .number = 64}));
        const Experiment *probe = timed.probe;
        double taking = loaded ? 0.5 : 1;
        assert_near(made_up_difference(&timed, "spec", &timed, "shuffle"), 0, 0);
        assert_near(made_up_difference(probe, "spec", probe, "branch"), taking, 0);
        assert_near(made_up_difference(probe, "branch", probe, "shuffle"), taking, 0);
        assert_near(made_up_difference(probe, "branch", probe, "pipelines"), 0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_free_dead_path_is_reported_as_free),
        TEST(small_costs_are_neither_the_onset_nor_a_cure),
        TEST(the_cost_starts_where_room_runs_out),
        TEST(the_worst_shuffle_and_the_votes_that_help_are_named),
        TEST(values_that_left_the_registers_are_reported),
        TEST(what_the_device_lacks_is_not_judged),
        TEST(a_small_path_that_costs_in_one_loop_has_its_finding),
        TEST(the_probe_shows_the_dead_path_and_its_shuffle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
