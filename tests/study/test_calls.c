#include "made_up.h"

extern const Study study_calls;

static Conclusions conclude(void **state, MadeUpDevice device) {
    return made_up_conclude(*state, &study_calls, device);
}

// A launch of rays doubles the time, and a call adds 6.5%.
static MadeUp as_claimed(const Params *params, const char *variant) {
    (void)params;
    double ns = text_equal(variant, "raygen") ? 2000 : text_equal(variant, "callable") ? 2130 : 1000;
    return (MadeUp){ns, .code_size = 4096};
}

static MadeUp with_dear_calls(const Params *params, const char *variant) {
    bool called = text_equal(variant, "callable") || text_equal(variant, "dont-inline");
    double ns = param_is(params, "body", "heavy") ? 10000 : 100;
    ns /= !called && param_is(params, "argument", "constant") ? 2 : 1;
    ns /= text_equal(variant, "pipelines") && param_is(params, "selector", "per-item") ? 8 : 1;
    return (MadeUp){ns + (called ? 300 : 0), .code_size = called ? 5000 : 4096};
}

static MadeUp without_rays_or_statistics(const Params *params, const char *variant) {
    (void)params;
    return (MadeUp){text_equal(variant, "raygen") || text_equal(variant, "callable") ? 0 : 1000};
}

static void the_call_is_judged_apart_from_the_launch(void **state) {
    Conclusions found = conclude(state, as_claimed);
    assert_string_equal(
        found.answer,
        "With small functions, the call takes 6.5% more time than a switch in the same shader stage.");
    assert_contains(found.findings, "5-8% that is claimed? Yes, in 8 of 8 workloads.");
    assert_contains(found.findings, "Its switch takes 2.00× as long as the one in a compute shader");
}

static void a_fixed_cost_weighs_most_on_light_bodies(void **state) {
    const char *findings = conclude(state, with_dear_calls).findings;
    assert_contains(findings, "No: its cost lies outside that range in 8 of 8 workloads.");
    assert_contains(findings, "light function cost? The call takes 4.00× to 8.00× as long as a switch");
    assert_contains(findings, "heavy function cost? The call takes 1.03× to 2.06× as long as a switch");
}

static void only_inlined_code_gains_from_a_constant(void **state) {
    const char *findings = conclude(state, with_dear_calls).findings;
    assert_contains(findings, "that is inlined? Yes: it takes 50% less time");
    assert_contains(findings, "marked DontInline? No: it takes the same time");
    assert_contains(findings, "behind a pointer? No: it takes the same time");
    assert_contains(conclude(state, as_claimed).findings, "that is inlined? No");
}

static void pipelines_are_judged_for_each_selector(void **state) {
    const char *findings = conclude(state, with_dear_calls).findings;
    assert_contains(findings, "save when all items call one function? It takes the same time");
    assert_contains(findings, "beforehand, it takes 88% less time than the inlined switch");
}

static void code_size_shows_whether_dont_inline_was_heeded(void **state) {
    assert_contains(conclude(state, with_dear_calls).findings, "heed DontInline? Yes");
    assert_contains(conclude(state, as_claimed).findings, "heed DontInline? No");
    assert_contains(conclude(state, without_rays_or_statistics).findings, "heed DontInline? Unclear");
}

static void the_claim_is_not_judged_without_callable_shaders(void **state) {
    Conclusions found = conclude(state, without_rays_or_statistics);
    assert_contains(found.answer, "Not measured: this device ran no callable shaders");
    assert_lacks(found.findings, "claimed");
}

static Experiment build_with(void **state, const char *selector) {
    return made_up_build(
        *state, &study_calls,
        PARAMS({"selector", .text = selector}, {"body", .text = "heavy"}, {"argument", .text = "pushed"}));
}

static void the_reference_tells_functions_apart(void **state) {
    Experiment uniform = build_with(state, "uniform");
    Experiment per_item = build_with(state, "per-item");
    assert_near(made_up_difference(&uniform, "callable", &per_item, "callable"), 7.0 / 8, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_call_is_judged_apart_from_the_launch),
        TEST(a_fixed_cost_weighs_most_on_light_bodies),
        TEST(only_inlined_code_gains_from_a_constant),
        TEST(pipelines_are_judged_for_each_selector),
        TEST(code_size_shows_whether_dont_inline_was_heeded),
        TEST(the_claim_is_not_judged_without_callable_shaders),
        TEST(the_reference_tells_functions_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
