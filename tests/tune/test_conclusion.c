#include "support/testing.h"

#include "tune/conclusion.h"

// In two shapes, A=1 takes these times over those of the present A=0, which is no point of the space. It wins
// in the first. Each interval reaches `spread` times as far.
static double single_choice(Arena *arena, double first, double second, double spread) {
    Params present = PARAMS({"A", .number = 0});
    Params rival = PARAMS({"A", .number = 1});
    Result result = {.settings = {.threshold_percent = 1}};
    for (int shape = 0; shape < 2; shape++) {
        double ratio = shape ? second : first;
        Tuning *tuning = ARENA_NEW(arena, Tuning, 1);
        *tuning = (Tuning){shape ? present : rival, present, .is_confirmed = true};
        LIST_ADD(arena, &tuning->points, (TunedPoint){rival, .ratio = ratio});
        ExperimentResult experiment = {.tuning = tuning};
        LIST_ADD(arena, &experiment.variants, (VariantResult){"A=0", .median_ns = 1e6});
        LIST_ADD(arena, &experiment.variants,
                 (VariantResult){"A=1", .median_ns = 1e6 * ratio,
                                 .ratio = {.value = ratio,
                                           .low = ratio / spread,
                                           .high = ratio * spread,
                                           .verdict = shape ? VERDICT_SLOWER : VERDICT_FASTER}});
        LIST_ADD(arena, &result.experiments, experiment);
    }
    Params chosen = tune_best_overall(arena, &result);
    assert_int_equal(chosen.count, 1);
    return params_number(&chosen, "A");
}

static void a_single_choice_must_beat_the_present_values(void **state) {
    assert_true(single_choice(*state, 0.5, 1.5, 1.01) == 1);
    assert_true(single_choice(*state, 0.5, 5, 1.01) == 0);
}

static void a_lead_that_may_be_luck_changes_nothing(void **state) {
    assert_true(single_choice(*state, 0.5, 1.9, 1.01) == 1);
    assert_true(single_choice(*state, 0.5, 1.9, 1.1) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_single_choice_must_beat_the_present_values),
                                       TEST(a_lead_that_may_be_luck_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
