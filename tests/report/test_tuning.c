#include "support/testing.h"

#include <string.h>

#include "base/text.h"
#include "report/tuning_findings.h"

static Params values_at(Arena *arena, int a, int b) {
    Params values = {0};
    params_add_typed(arena, &values, "A", arena_format(arena, "%d", a));
    params_add_typed(arena, &values, "B", arena_format(arena, "%d", b));
    return values;
}

// In the search each step of A takes a quarter of the time, and each of B four fifths. Measured again, the
// best point takes `error` times as long as it seemed to.
static const char *findings_with(Arena *arena, double error) {
    Tuning tuning = {values_at(arena, 2, 2), values_at(arena, 0, 0), .is_confirmed = true, .tried = 9,
                     .space = 9};
    for (int i = 0; i < 9; i++) {
        double ratio = (double[]){1, 0.25, 0.0625}[i / 3] * (double[]){1, 0.8, 0.64}[i % 3];
        LIST_ADD(arena, &tuning.points, (TunedPoint){values_at(arena, i / 3, i % 3), .ratio = ratio});
    }
    double again = 0.04 * error;
    VariantResult variants[] = {
        {"A=0,B=0", .median_ns = 1e6},
        {"A=2,B=2", .median_ns = 1e6 * again,
         .ratio = {.value = again, .low = again, .high = again, .verdict = VERDICT_FASTER}}};
    ExperimentResult experiment = {"case", .variants = {variants, 2}, .tuning = &tuning};
    Result result = {.experiments = {&experiment, 1}};
    tuning_findings_add(arena, &result);
    Text text = {.arena = arena};
    LIST_EACH (const Finding, finding, &result.findings) {
        text_add(&text, "%s\n", finding->text);
    }
    return text_string(&text);
}

static void keys_are_named_by_their_effects(void **state) {
    assert_non_null(strstr(findings_with(*state, 1.01), "alone: A (4.00×) and B (1.25×).\n"));
}

static void an_effect_that_noise_could_give_is_left_out(void **state) {
    assert_non_null(strstr(findings_with(*state, 1.3), "alone: A (4.00×).\n"));
}

static void a_key_with_one_fast_value_matters(void **state) {
    Arena *arena = *state;
    Tuning tuning = {values_at(arena, 7, 0), values_at(arena, 0, 0), .tried = 30, .space = 30};
    for (int i = 0; i < 30; i++) {
        LIST_ADD(arena, &tuning.points,
                 (TunedPoint){values_at(arena, i / 3, i % 3), .ratio = i / 3 == 7 ? 0.004 : 1});
    }
    ExperimentResult experiment = {"case", .variants = {&(VariantResult){"A=0,B=0", .median_ns = 1e6}, 1},
                                   .tuning = &tuning};
    Result result = {.experiments = {&experiment, 1}};
    tuning_findings_add(arena, &result);
    assert_non_null(strstr(result.findings.items[0].text, "at about 0.004× the time"));
    assert_non_null(
        strstr(result.findings.items[1].text, "alone: A (250.00× at the best point). Changing B usually"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(keys_are_named_by_their_effects),
        TEST(an_effect_that_noise_could_give_is_left_out),
        TEST(a_key_with_one_fast_value_matters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
