#include "made_up.h"

extern const Study study_divergence;

static Conclusions conclude(void **state, MadeUpDevice device) {
    return made_up_conclude(*state, &study_divergence, device);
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
    assert_string_equal(
        found.answer,
        "No: when neighbouring threads agree, a branch takes 46% less time than computing both sides.");
    assert_contains(found.findings, "From 8 steps a side.");
    assert_contains(found.findings, "disagree? It takes 1.04× to 3.50× as long as computing both sides");
    assert_contains(found.findings, "a side is skipped? 32 threads");
    assert_lacks(found.findings, "compiler");
    assert_near(made_up_mark(&found, "divergence-body"), 8, 0);
    assert_near(made_up_mark(&found, "divergence-runs"), 32, 0);
}

static void idle_lanes_cost_throughput_and_no_time(void **state) {
    const char *findings = conclude(state, with_real_branches).findings;
    assert_contains(findings, "With one in 32 active, the work takes 32.0× as long as when it is packed");
    assert_contains(findings, "itself slower? No");
    assert_contains(conclude(state, with_only_selects).findings, "the same time as when it is packed");
}

static void there_is_no_crossover_when_both_sides_always_run(void **state) {
    Conclusions found = conclude(state, with_only_selects);
    assert_contains(found.answer, "It seems so: ");
    assert_contains(found.findings, "No number helps");
    assert_near(made_up_mark(&found, "divergence-body"), 0, 0);
}

static void a_form_that_the_compiler_replaced_is_reported(void **state) {
    Conclusions found = conclude(state, with_only_branches);
    assert_contains(found.answer, "Unclear: the compiler seems to have made a branch");
    assert_contains(found.findings, "keep the select? It seems not");
    assert_contains(conclude(state, with_small_branches_flattened).findings,
                    "keep a small branch? No: up to 2 steps a side");
}

static void an_unclear_size_below_the_crossover_is_named(void **state) {
    assert_contains(conclude(state, with_noise_at_the_crossover).findings,
                    "From 16 steps a side; the next smaller is unclear.");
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
        TEST(the_reference_tells_sides_apart),
        TEST(the_subgroup_size_of_its_patterns_is_required),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
