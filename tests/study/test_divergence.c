#include "made_up.h"

extern const Study study_divergence;

static Conclusions conclude(void **state, MadeUpDevice device) {
    static const char *const variants[] = {"select", "branch", "packed", NULL};
    return made_up_conclude(*state, &study_divergence, variants, device);
}

static bool lanes_agree(const Params *params) {
    return params_number(params, "run") >= 32;
}

// A branch costs as much as five steps, and skips a side when a subgroup agrees.
static MadeUp with_real_branches(const Params *params, const char *variant) {
    double steps = params_number(params, "steps");
    if (params_number(params, "sides") == 1) {
        return (MadeUp){100 * (text_equal(variant, "packed") ? params_number(params, "lanes") : 32)};
    }
    return (MadeUp){100 *
                    (text_equal(variant, "select") ? 2 * steps : 5 + (lanes_agree(params) ? 1 : 2) * steps)};
}

static MadeUp with_only_selects(const Params *params, const char *variant) {
    (void)variant;
    return with_real_branches(params, "select");
}

static MadeUp with_only_branches(const Params *params, const char *variant) {
    (void)variant;
    return with_real_branches(params, "branch");
}

static MadeUp with_small_branches_flattened(const Params *params, const char *variant) {
    return with_real_branches(params, params_number(params, "steps") <= 2 ? "select" : variant);
}

static MadeUp with_noise_at_the_crossover(const Params *params, const char *variant) {
    MadeUp time = with_real_branches(params, variant);
    time.noise = params_number(params, "steps") == 8 ? 1 : 0;
    return time;
}

static void the_crossover_is_where_a_branch_starts_to_win(void **state) {
    Conclusions found = conclude(state, with_real_branches);
    assert_contains(found.findings, "wins from 8 steps a side. At 64 steps");
    assert_contains(found.findings, "46% less time than select");
    assert_contains(found.findings, "disagree, a branch takes 1.04× to 3.50× the time of select");
    assert_contains(found.findings, "From runs of 32 equal conditions on, it takes 0.57× that time");
    assert_lacks(found.findings, "compiler");
    assert_near(made_up_mark(&found, "divergence-body"), 8, 0);
    assert_near(made_up_mark(&found, "divergence-runs"), 32, 0);
}

static void idle_lanes_cost_throughput_and_no_time(void **state) {
    assert_contains(
        conclude(state, with_real_branches).findings,
        "takes 1.00× the time of one with all lanes active, and 32.0× as long as the same work packed");
    assert_contains(conclude(state, with_only_selects).findings, "the same time as the same work packed");
}

static void there_is_no_crossover_when_both_sides_always_run(void **state) {
    Conclusions found = conclude(state, with_only_selects);
    assert_contains(found.findings, "a branch does not beat computing both sides");
    assert_contains(found.findings, "either the compiler turned it into a select");
    assert_near(made_up_mark(&found, "divergence-body"), 0, 0);
}

static void a_form_that_the_compiler_replaced_is_reported(void **state) {
    assert_contains(conclude(state, with_only_branches).findings, "the compiler has turned it into a branch");
    assert_contains(conclude(state, with_small_branches_flattened).findings,
                    "Up to steps=2 the branch gains nothing");
}

static void an_unclear_size_below_the_crossover_is_named(void **state) {
    assert_contains(conclude(state, with_noise_at_the_crossover).findings,
                    "wins from 16 steps a side (at 8 steps it is unclear)");
}

static void noise_decides_nothing(void **state) {
    const char *findings = conclude(state, made_up_noise).findings;
    assert_contains(findings, "may or may not beat");
    assert_contains(findings, "make it faster is unclear");
    assert_lacks(findings, "compiler");
}

static void no_times_give_no_findings(void **state) {
    assert_string_equal(conclude(state, made_up_nothing).findings, "");
}

static Experiment build_with(void **state, double run) {
    return made_up_build(*state, &study_divergence,
                         PARAMS({"sides", .number = 2}, {"steps", .number = 4}, {"run", .number = run}));
}

static void the_reference_tells_sides_apart(void **state) {
    Experiment short_runs = build_with(state, 1);
    Experiment long_runs = build_with(state, 256);
    assert_near(made_up_difference(&short_runs, "branch", &long_runs, "branch"), 0.5, 0.001);
}

static void the_subgroup_size_of_its_patterns_is_required(void **state) {
    Experiment experiment = build_with(state, 1);
    assert_int_equal(experiment.variants.count, 2);
    LIST_EACH (const Variant, variant, &experiment.variants) {
        assert_int_equal(variant->passes.items[0].dispatch.subgroup_size, 32);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_crossover_is_where_a_branch_starts_to_win),
        TEST(idle_lanes_cost_throughput_and_no_time),
        TEST(there_is_no_crossover_when_both_sides_always_run),
        TEST(a_form_that_the_compiler_replaced_is_reported),
        TEST(an_unclear_size_below_the_crossover_is_named),
        TEST(noise_decides_nothing),
        TEST(no_times_give_no_findings),
        TEST(the_reference_tells_sides_apart),
        TEST(the_subgroup_size_of_its_patterns_is_required),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
