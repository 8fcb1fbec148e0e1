#include "support/testing.h"

#include "advise/search.h"
#include "base/random.h"
#include "base/text.h"
#include "stats/stats.h"

typedef struct {
    size_t count;
    double (*time)(KeySet specialized);
    double noise;
    Random random;
    size_t sets_measured;
} MadeUp;

static Ratio ratio_of(MadeUp *shader, KeySet set) {
    double value = shader->time(set) + shader->noise * (2 * random_unit(&shader->random) - 1);
    return (Ratio){stats_verdict(value - 0.001, value + 0.001, 1), value, value - 0.001, value + 0.001};
}

static bool measure(void *context, const KeySet *sets, size_t count, Ratio *ratios, Error *error) {
    (void)error;
    MadeUp *shader = context;
    for (size_t i = 0; i < count; i++) {
        ratios[i] = ratio_of(shader, sets[i]);
    }
    shader->sets_measured += count;
    return true;
}

// The kept keys, as letters from A.
static const char *search(Arena *arena, MadeUp *shader) {
    Ratio *all_but = ARENA_NEW(arena, Ratio, shader->count);
    for (size_t key = 0; key < shader->count; key++) {
        all_but[key] = ratio_of(shader, key_set_with(arena, key_set_filled(arena, shader->count, true),
                                                     shader->count, key, false));
    }
    SearchDesc desc = {shader->count, 1,      ratio_of(shader, key_set_filled(arena, shader->count, false)),
                       all_but,       shader, measure};
    Found found;
    Error error;
    assert_succeeds(search_run(arena, &desc, &found, &error), &error);
    Text letters = {.arena = arena};
    for (size_t key = 0; key < shader->count; key++) {
        text_add(&letters, "%.*s", found.kept[key], (char[]){(char)('A' + key)});
    }
    return text_string(&letters);
}

static double nothing_matters(KeySet set) {
    (void)set;
    return 1;
}

static double c_matters(KeySet set) {
    return set[2] ? 1 : 3;
}

static double b_and_d_pay_together(KeySet set) {
    return set[1] && set[3] ? 1 : 2;
}

static double a_or_f_is_enough(KeySet set) {
    return set[0] || set[5] ? 1 : 2;
}

static double n_or_o_is_enough(KeySet set) {
    return set[13] || set[14] ? 1 : 2;
}

static double each_of_eight_costs_a_little(KeySet set) {
    double time = 1;
    for (size_t key = 0; key < 8; key++) {
        time += set[key] ? 0 : 0.004;
    }
    return time;
}

// B is needed only while A is specialized.
static double b_only_undoes_harm(KeySet set) {
    return !set[2] || (set[0] && !set[1]) ? 2 : 1;
}

static double a_gains_what_b_loses(KeySet set) {
    return (set[0] ? 1 : 0.9) * (set[1] ? 1 : 1.1);
}

static double a_gains_and_b_only_undoes_its_harm(KeySet set) {
    return !set[0] ? 0.9 : set[1] ? 1 : 1.1;
}

static void a_gain_is_not_spent_on_pushing_another_key(void **state) {
    assert_string_equal(search(*state, &(MadeUp){4, a_gains_what_b_loses}), "B");
    assert_string_equal(search(*state, &(MadeUp){4, a_gains_and_b_only_undoes_its_harm}), "");
}

static void it_keeps_what_matters_and_nothing_else(void **state) {
    assert_string_equal(search(*state, &(MadeUp){16, nothing_matters}), "");
    assert_string_equal(search(*state, &(MadeUp){16, c_matters}), "C");
    assert_string_equal(search(*state, &(MadeUp){16, b_and_d_pay_together}), "BD");
    assert_string_equal(search(*state, &(MadeUp){16, a_or_f_is_enough}), "F");
    assert_string_equal(search(*state, &(MadeUp){16, b_only_undoes_harm}), "C");
}

static void a_clear_survey_that_nothing_matters_is_not_measured_again(void **state) {
    MadeUp shader = {16, nothing_matters};
    search(*state, &shader);
    assert_int_equal(shader.sets_measured, 0);
}

static void small_costs_may_not_add_up_past_the_threshold(void **state) {
    assert_string_equal(search(*state, &(MadeUp){8, each_of_eight_costs_a_little}), "CDEFGH");
}

// The survey misses the cost, so the search must put keys back until it finds one of the two, and then prune.
static void keys_that_were_put_back_in_vain_go_again(void **state) {
    MadeUp shader = {16, n_or_o_is_enough};
    Ratio *all_but = ARENA_NEW(*state, Ratio, 16);
    SearchDesc desc = {16, 1, {VERDICT_UNCLEAR, 1, 0.5, 2}, all_but, &shader, measure};
    Found found;
    Error error;
    assert_succeeds(search_run(*state, &desc, &found, &error), &error);
    for (size_t key = 0; key < 16; key++) {
        assert_int_equal(found.kept[key], key == 14);
    }
}

static void the_work_grows_no_faster_than_the_keys(void **state) {
    for (size_t count = 8; count <= 32; count *= 2) {
        MadeUp either = {count, a_or_f_is_enough};
        MadeUp little = {count, each_of_eight_costs_a_little};
        search(*state, &either);
        search(*state, &little);
        assert_in_range(either.sets_measured, 1, 2 * count);
        assert_in_range(little.sets_measured, 1, 3 * count);
    }
}

static void verdicts_that_flip_at_random_still_end_with_the_needed_key(void **state) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        MadeUp shader = {16, c_matters, 0.015, {seed}};
        assert_contains(search(*state, &shader), "C");
        assert_in_range(shader.sets_measured, 1, 200);
    }
}

static void an_unclear_ratio_keeps_a_key_only_on_some_evidence(void **state) {
    (void)state;
    assert_false(search_costs((Ratio){VERDICT_UNCLEAR, 1.03, 0.95, 1.1}, 1));
    assert_false(search_costs((Ratio){VERDICT_UNCLEAR, 1.008, 1.004, 1.012}, 1));
    assert_true(search_costs((Ratio){VERDICT_UNCLEAR, 1.012, 1.008, 1.016}, 1));
    assert_true(search_costs((Ratio){VERDICT_UNCLEAR, 1.3, 0.9, 2}, 1));
}

static void the_worse_shape_decides(void **state) {
    (void)state;
    Ratio same = {VERDICT_SAME, 1.005, 1.001, 1.009};
    Ratio unclear = {VERDICT_UNCLEAR, 1, 0.9, 1.1};
    Ratio slower = {VERDICT_SLOWER, 1.2, 1.1, 1.3};
    assert_int_equal(search_worse(same, unclear, 1).verdict, VERDICT_UNCLEAR);
    assert_int_equal(search_worse(slower, unclear, 1).verdict, VERDICT_SLOWER);
    assert_int_equal(search_worse(slower, (Ratio){0}, 1).verdict, VERDICT_NONE);
    Ratio faster = {VERDICT_FASTER, 0.95, 0.94, 0.96};
    assert_int_equal(search_worse(faster, (Ratio){VERDICT_UNCLEAR, 0.94, 0.88, 1}, 1).verdict,
                     VERDICT_UNCLEAR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_keeps_what_matters_and_nothing_else),
        TEST(a_clear_survey_that_nothing_matters_is_not_measured_again),
        TEST(small_costs_may_not_add_up_past_the_threshold),
        TEST(keys_that_were_put_back_in_vain_go_again),
        TEST(the_work_grows_no_faster_than_the_keys),
        TEST(verdicts_that_flip_at_random_still_end_with_the_needed_key),
        TEST(an_unclear_ratio_keeps_a_key_only_on_some_evidence),
        TEST(the_worse_shape_decides),
        TEST(a_gain_is_not_spent_on_pushing_another_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
