#include <math.h>

#include "made_up.h"

extern const Study study_cases;

static Conclusions conclude(void **state, MadeUpDevice device) {
    return made_up_conclude(*state, &study_cases, device);
}

static double position(const Params *params) {
    double share = param_is(params, "at", "first") ? 0 : param_is(params, "at", "middle") ? 0.5 : 1;
    return share * params_number(params, "cases");
}

// The switch is a table, and the if-chain a chain.
static MadeUp with_table(const Params *params, const char *variant) {
    double cases = params_number(params, "cases");
    double ns = text_equal(variant, "spec")       ? 100
                : text_equal(variant, "if-chain") ? 200 + 100 * position(params)
                : text_equal(variant, "select")   ? 200 * cases
                                                  : 300;
    return (MadeUp){ns, .code_size = 1024 * cases};
}

static MadeUp with_chain(const Params *params, const char *variant) {
    return with_table(params, text_equal(variant, "switch") ? "if-chain" : variant);
}

static MadeUp with_tree(const Params *params, const char *variant) {
    MadeUp time = with_table(params, variant);
    time.ns = text_equal(variant, "switch") ? 100 * log2(params_number(params, "cases")) : time.ns;
    return time;
}

static MadeUp with_every_case_run(const Params *params, const char *variant) {
    return with_table(params, text_equal(variant, "switch") ? "select" : variant);
}

static MadeUp with_small_cache(const Params *params, const char *variant) {
    MadeUp time = with_table(params, variant);
    time.ns *= param_is(params, "at", "every") && params_number(params, "cases") >= 64 ? 4 : 1;
    return time;
}

static MadeUp with_merged_cases(const Params *params, const char *variant) {
    return (MadeUp){with_table(params, variant).ns, .code_size = 512};
}

// The first case is tested on its own, and the rest are in a table.
static MadeUp with_first_case_peeled(const Params *params, const char *variant) {
    (void)variant;
    return (MadeUp){param_is(params, "at", "first") ? 100 : 170};
}

static MadeUp with_gentle_chain(const Params *params, const char *variant) {
    (void)variant;
    return (MadeUp){1000 + 190 * position(params) / params_number(params, "cases")};
}

static void a_chain_is_one_even_if_each_half_rises_little(void **state) {
    assert_contains(conclude(state, with_gentle_chain).answer, "Yes: the last of 256 cases takes 1.19×");
}

static void one_cheap_case_makes_no_chain(void **state) {
    assert_string_equal(
        conclude(state, with_first_case_peeled).answer,
        "No: the last of 256 cases takes 1.70× as long as the first, but the time does not rise steadily.");
}

static void a_table_costs_the_same_at_any_position_and_count(void **state) {
    Conclusions found = conclude(state, with_table);
    assert_string_equal(found.answer, "No: the last of 256 cases takes 1.00× as long as the first.");
    assert_contains(found.findings, "small cases cost? It takes 3.00× as long as a specialization constant");
    assert_contains(found.findings, "for dense labels? It takes 0.67× to 86.0× as long as the switch");
    assert_contains(found.findings,
                    "dense labels stay a chain? Yes: the last of 256 cases takes 129× as long");
    assert_contains(found.findings,
                    "a switch find its case? As a jump table would: 256 dense cases take 1.00×");
    assert_contains(found.findings, "an if-chain find its case? By comparisons");
    assert_contains(found.findings, "instruction cache? No");
    assert_near(made_up_mark(&found, "cases-cache"), 0, 0);
}

static void a_chain_costs_more_further_down(void **state) {
    Conclusions found = conclude(state, with_chain);
    assert_string_equal(found.answer, "Yes: the last of 256 cases takes 129× as long as the first.");
    assert_lacks(found.findings, "chain? No");
    assert_lacks(found.findings, "As a jump table would");
}

static void a_tree_costs_more_with_more_cases_only(void **state) {
    Conclusions found = conclude(state, with_tree);
    assert_contains(found.answer, "No: ");
    assert_contains(found.findings, "a switch find its case? By comparisons, since a jump table's time would "
                                    "not grow: 256 dense cases take 2.67× as long as 8.");
}

static void running_every_case_is_not_taken_for_a_search(void **state) {
    assert_contains(conclude(state, with_every_case_run).findings,
                    "a switch find its case? As if it ran every case");
}

static void churn_starts_where_walking_gets_slower(void **state) {
    Conclusions found = conclude(state, with_small_cache);
    assert_contains(found.findings, "Yes: from 64 large cases (64 KiB of code), running each in turn takes "
                                    "4.00× as long as staying in one.");
    assert_near(made_up_mark(&found, "cases-cache"), 64, 0);
}

static void too_little_code_shows_that_cases_were_merged(void **state) {
    assert_contains(conclude(state, with_merged_cases).answer, "Unclear: the compiler merged the cases");
}

static Experiment build_at(void **state, const char *at) {
    return made_up_build(*state, &study_cases,
                         PARAMS({"labels", .text = "dense"}, {"body", .text = "small"},
                                {"cases", .number = 26}, {"at", .text = at}));
}

static void the_reference_tells_cases_apart(void **state) {
    Experiment middle = build_at(state, "middle");
    Experiment last = build_at(state, "last");
    Experiment every = build_at(state, "every");
    assert_near(made_up_difference(&middle, "switch", &last, "switch"), 1, 0);
    assert_near(made_up_difference(&every, "switch", &last, "switch"), 1, 0);
    assert_near(made_up_difference(&every, "spec", &last, "switch"), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_table_costs_the_same_at_any_position_and_count),
        TEST(a_chain_is_one_even_if_each_half_rises_little),
        TEST(one_cheap_case_makes_no_chain),
        TEST(a_chain_costs_more_further_down),
        TEST(a_tree_costs_more_with_more_cases_only),
        TEST(running_every_case_is_not_taken_for_a_search),
        TEST(churn_starts_where_walking_gets_slower),
        TEST(too_little_code_shows_that_cases_were_merged),
        TEST(the_reference_tells_cases_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
