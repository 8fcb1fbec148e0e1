#include <string.h>

#include "base/text.h"
#include "report/case_findings.h"
#include "report/case_plots.h"
#include "stats/stats.h"
#include "support/testing.h"

enum { ROUNDS = 40 };

typedef struct {
    const char *name;
    double microseconds;
    double spread; // every other sample is this much longer, and the rest as much shorter
} Timing;

static void add_experiment(Arena *arena, Result *result, double n, const Timing *timings, size_t count) {
    ExperimentResult experiment = {.id = "x", .resolution_ns = 1};
    if (n > 0) {
        params_add_number(arena, &experiment.params, "n", n);
    }
    for (size_t i = 0; i < count; i++) {
        VariantResult variant = {timings[i].name, .median_ns = 1000 * timings[i].microseconds};
        variant.origin.has_form = form_parse(variant.name, &variant.origin.form, &(Error){0});
        for (size_t round = 0; round < ROUNDS; round++) {
            LIST_ADD(arena, &variant.samples_ns,
                     variant.median_ns * (1 + (round % 2 ? 1 : -1) * timings[i].spread));
        }
        if (i > 0) {
            variant.ratio = stats_paired_ratio(&(Pairs){
                variant.samples_ns.items, experiment.variants.items->samples_ns.items, ROUNDS, 1, 1});
        }
        LIST_ADD(arena, &experiment.variants, variant);
    }
    LIST_ADD(arena, &result->experiments, experiment);
}

#define ADD(arena, result, n, ...)                            \
    add_experiment(arena, result, n, (Timing[]){__VA_ARGS__}, \
                   sizeof((Timing[]){__VA_ARGS__}) / sizeof(Timing))

static const char *findings_of(Arena *arena, Result *result) {
    result->settings.threshold_percent = 1;
    bool has_forms = result->experiments.items->variants.items->origin.has_form;
    case_findings_add(arena, result, &(StringList){(const char *[]){"RADIUS"}, has_forms});
    Text text = {.arena = arena};
    LIST_EACH (const Finding, finding, &result->findings) {
        text_add(&text, "%s\n", finding->text);
    }
    LIST_EACH (const StudyKey, key, &result->studies) {
        LIST_EACH (const Term, term, &key->variants) {
            text_add(&text, "%s: %s\n", term->name, term->meaning);
        }
    }
    *result = (Result){0};
    return text_string(&text);
}

static void a_varied_value_gets_a_yes_or_a_no_and_a_key(void **state) {
    Result result = {0};
    ADD(*state, &result, 0, {"spec", 100}, {"push", 300});
    result.experiments.items->variants.items[0].compile_ns = 15e6;
    result.experiments.items->variants.items[1].break_even = 75;
    assert_string_equal(
        findings_of(*state, &result),
        "Is the shader faster when RADIUS is a specialization constant? Yes: with a push constant it takes "
        "3.00× as long (95% interval: 2.99 to 3.01×).\n"
        "Against push, spec has saved the 15.0 ms that it takes to compile after about 75 dispatches.\n"
        "spec: RADIUS is a specialization constant\n"
        "push: RADIUS is a push constant\n");

    ADD(*state, &result, 0, {"spec", 100}, {"push", 50});
    assert_contains(findings_of(*state, &result), "? No: with a push constant it takes 0.50× as long");
    ADD(*state, &result, 0, {"push", 100}, {"spec", 50});
    assert_contains(findings_of(*state, &result), "? Yes: it takes 0.50× as long as with a push constant");
    ADD(*state, &result, 0, {"push", 100}, {"spec", 200});
    assert_contains(findings_of(*state, &result), "? No: it takes 2.00× as long as with a push constant");
    ADD(*state, &result, 0, {"spec", 100}, {"push", 100.2});
    assert_contains(findings_of(*state, &result), "? No: with a push constant it takes the same time");
    ADD(*state, &result, 0, {"spec", 100}, {"push", 90, 0.3});
    assert_contains(findings_of(*state, &result), "? Unclear: with a push constant it takes ");
    ADD(*state, &result, 0, {"spec", 100}, {"ubo", 200});
    assert_contains(findings_of(*state, &result),
                    "Which form of RADIUS is the fastest? spec is the faster: ubo takes 2.00× as long");
}

static void the_baseline_wins_only_over_slower_variants(void **state) {
    Result result = {0};
    ADD(*state, &result, 0, {"a", 100}, {"b", 300}, {"c", 200});
    assert_contains(findings_of(*state, &result),
                    "a is the fastest of 3, at 100 µs.\nb takes 3.00× as long as a");

    ADD(*state, &result, 0, {"a", 100}, {"b", 90, 0.3}, {"c", 100.2});
    assert_string_equal(findings_of(*state, &result),
                        "Nothing is clearly faster than a, at 100 µs.\n"
                        "c takes the same time as a, within 1%.\n"
                        "It is unclear how b compares with a. A longer --max-time may settle it.\n");
}

static void a_value_is_the_best_only_when_it_beats_every_other(void **state) {
    Result result = {0};
    ADD(*state, &result, 0, {"WG=32", 100}, {"WG=64", 70}, {"WG=128", 50});
    assert_string_equal(
        findings_of(*state, &result),
        "WG=128 is the fastest of 3: it takes 0.50× as long as WG=32 (95% interval: 0.49 to 0.51×).\n");

    ADD(*state, &result, 0, {"WG=32", 100}, {"WG=64", 50.2}, {"WG=128", 50});
    const char *findings = findings_of(*state, &result);
    assert_contains(findings, ", but is not clearly ahead of WG=64.");
    assert_null(strstr(findings, "fastest"));
}

static void a_sweep_says_where_the_verdict_changes(void **state) {
    Result result = {0};
    ADD(*state, &result, 1, {"a", 100}, {"b", 50}, {"c", 100});
    ADD(*state, &result, 2, {"a", 100}, {"b", 100}, {"c", 100});
    ADD(*state, &result, 3, {"a", 100}, {"b", 200}, {"c", 80});
    const char *findings = findings_of(*state, &result);
    assert_contains(findings, "Against a, b is the same at n=2; faster at n=1; slower at n=3.");
    assert_contains(findings, "b takes from 0.50× as long as a at n=1 to 2.00× at n=3");
    assert_contains(findings, "The fastest variant is b at n=1; unsettled at n=2; c at n=3.");
}

static void values_that_double_are_plotted_on_a_log_axis(void **state) {
    Result doubling = {0};
    Result counting = {0};
    for (int i = 0; i < 10; i++) {
        ADD(*state, &doubling, 1 << i, {"a", 100}, {"b", 50});
        ADD(*state, &counting, 1 + i, {"a", 100});
    }
    case_plots_add(*state, &doubling);
    case_plots_add(*state, &counting);
    assert_int_equal(doubling.plots.count, 2);
    assert_true(doubling.plots.items->log_x);
    assert_int_equal(counting.plots.count, 1);
    assert_int_equal(counting.plots.items->y, PLOT_TIME);
    assert_false(counting.plots.items->log_x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_varied_value_gets_a_yes_or_a_no_and_a_key),
        TEST(the_baseline_wins_only_over_slower_variants),
        TEST(a_value_is_the_best_only_when_it_beats_every_other),
        TEST(a_sweep_says_where_the_verdict_changes),
        TEST(values_that_double_are_plotted_on_a_log_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
