#include "support/testing.h"

#include <string.h>

#include "advise/sentences.h"
#include "base/random.h"
#include "base/text.h"
#include "stats/stats.h"

enum { TYPE, STRIDE };

static const Ratio same = {VERDICT_SAME, 1, 0.998, 1.002};
static const Ratio slower = {VERDICT_SLOWER, 3, 2.9, 3.1};
static const Ratio faster = {VERDICT_FASTER, 0.95, 0.94, 0.96};
static const Ratio noise = {VERDICT_UNCLEAR, 1.04, 0.6, 1.9};
static const Ratio high_noise = {VERDICT_UNCLEAR, 1.6, 0.7, 3.4};

typedef struct {
    Candidate candidates[2];
    Question question;
    bool kept[2];
    Ratio all_but[2], without[2];
    Conclusion conclusion;
} MadeUp;

// A quiet run in which TYPE pays and STRIDE does not, for a test to change.
static MadeUp *made_up(Arena *arena) {
    MadeUp *run = ARENA_NEW(arena, MadeUp, 1);
    *run = (MadeUp){{{"TYPE", .values = 3}, {"STRIDE", .values = 4}},
                    {.candidates = {run->candidates, 2}},
                    .kept = {true, false},
                    .all_but = {slower, same},
                    .without = {slower}};
    run->conclusion = (Conclusion){&run->question,
                                   1,
                                   1,
                                   .control = same,
                                   .none_specialized = slower,
                                   .all_but = run->all_but,
                                   .found = {run->kept, same, run->without}};
    return run;
}

static const char *words(Arena *arena, const MadeUp *run) {
    StringList sentences = advice_sentences(arena, &run->conclusion);
    return text_join(arena, &sentences, " ");
}

#define assert_decided(run, type, stride)                                   \
    do {                                                                    \
        assert_int_equal(decision_for(&(run)->conclusion, TYPE), type);     \
        assert_int_equal(decision_for(&(run)->conclusion, STRIDE), stride); \
    } while (0)

static void the_sentences_follow_the_numbers(void **state) {
    MadeUp *run = made_up(*state);
    assert_decided(run, DECISION_SPECIALIZE, DECISION_PUSH);
    const char *text = words(*state, run);
    assert_true(text_starts_with(
        text,
        "Turn STRIDE into a push constant: pushing it costs less than 1% (95% interval 0.998× to 1.002×)"));
    assert_contains(text, "Keep TYPE as a specialization constant: pushing it takes 3.00× as long");
    assert_contains(text, "3 pipelines instead of 12");
    assert_false(text_contains_any_case(text, "hoist") || text_contains_any_case(text, "settle"));
    run->conclusion.hoisted = same;
    assert_contains(words(*state, run), "Hoisting would do");
    run->conclusion.hoisted = slower;
    assert_contains(words(*state, run), "Hoisting has a price");
    run->kept[TYPE] = false;
    assert_contains(words(*state, run), "Turn TYPE and STRIDE into push constants");
}

static void what_is_to_change_depends_on_the_form_that_a_value_has(void **state) {
    MadeUp *run = made_up(*state);
    run->candidates[STRIDE].is_pushed = true;
    assert_true(
        text_starts_with(words(*state, run), "Change nothing. Keep TYPE as a specialization constant"));
    assert_contains(words(*state, run), "Keep STRIDE as a push constant: pushing it costs less than 1%");
    run->candidates[TYPE].is_pushed = true;
    assert_true(text_starts_with(words(*state, run),
                                 "Turn TYPE into a specialization constant: pushing it takes 3.00×"));
    run->kept[STRIDE] = true;
    run->without[STRIDE] = (Ratio){VERDICT_SLOWER, 1.5, 1.4, 1.6};
    run->conclusion.original = (Ratio){VERDICT_SLOWER, 4, 3.9, 4.1};
    assert_contains(words(*state, run), "Turn TYPE (3.00×) and STRIDE (1.50×) into specialization constants");
    assert_contains(words(*state, run), "As it is, the shader takes 4.00× as long");
}

static size_t mentions(const char *text, const char *name) {
    const char *first = strstr(text, name);
    return first ? 1 + mentions(first + 1, name) : 0;
}

static void each_value_is_named_once_whatever_was_found(void **state) {
    const Ratio ratios[] = {same, slower, faster, noise, {0}};
    Random random = {1};
    for (size_t round = 0; round < 2000; round++) {
        Arena arena = {0};
        MadeUp *run = made_up(&arena);
        for (size_t key = 0; key < 2; key++) {
            Candidate *candidate = &run->candidates[key];
            candidate->is_pushed = random_below(&random, 2);
            candidate->is_default_zero = !candidate->is_pushed && random_below(&random, 2);
            candidate->is_placeholder = !candidate->is_pushed && random_below(&random, 3) == 0;
            run->kept[key] = random_below(&random, 2);
            run->all_but[key] = ratios[random_below(&random, COUNT_OF(ratios))];
            run->without[key] = ratios[random_below(&random, COUNT_OF(ratios))];
        }
        run->conclusion.found.ratio = ratios[random_below(&random, COUNT_OF(ratios))];
        const char *text = arena_string(*state, words(&arena, run));
        arena_free(&arena);
        assert_int_equal(mentions(text, "TYPE"), 1);
        assert_int_equal(mentions(text, "STRIDE"), 1);
    }
}

static void a_value_without_a_name_is_called_by_its_kind(void **state) {
    MadeUp *run = made_up(*state);
    run->candidates[TYPE].name = "0";
    run->candidates[STRIDE] = (Candidate){"@16", .is_pushed = true};
    run->question.lacks_names = true;
    LIST_ADD(*state, &run->question.unused, "7");
    const char *text = words(*state, run);
    assert_contains(text, "Keep constant 0 as");
    assert_contains(text, "Keep push member @16 as");
    assert_contains(text, "does not use constant 7.");
    assert_contains(text, "`glslc -O -g` keeps them");
}

static void unclear_ratios_decide_nothing_whatever_the_search_kept(void **state) {
    for (unsigned kept = 0; kept < 4; kept++) {
        MadeUp *run = made_up(*state);
        run->conclusion.control = run->conclusion.found.ratio = noise;
        run->conclusion.none_specialized = high_noise;
        for (size_t key = 0; key < 2; key++) {
            run->kept[key] = kept >> key & 1U;
            run->all_but[key] = run->without[key] = high_noise;
        }
        assert_decided(run, DECISION_UNCLEAR, DECISION_UNCLEAR);
        const char *text = words(*state, run);
        assert_contains(
            text, "Change nothing yet. Undecided: this run does not show whether TYPE and STRIDE are worth");
        assert_contains(text, "To settle it, try a longer --max-time");
        assert_false(text_contains_any_case(text, "Keep ") || text_contains_any_case(text, "pipelines") ||
                     text_contains_any_case(text, "--threshold"));
    }
}

static void a_control_that_is_off_outweighs_clear_ratios(void **state) {
    const Ratio controls[] = {
        {VERDICT_UNCLEAR, 3.09, 0.4, 9}, {VERDICT_UNCLEAR, 0.5, 0.2, 1.5}, slower, faster, {0}};
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        MadeUp *run = made_up(*state);
        run->conclusion.control = controls[i];
        run->conclusion.found = (Found){0};
        assert_decided(run, DECISION_UNCLEAR, DECISION_UNCLEAR);
        assert_contains(words(*state, run),
                        i == 0 ? "Undecided: timed against itself, the fully specialized shader reads 3.09×"
                               : "Undecided: ");
    }
    Worth worth = {.in_company = slower, .break_even = 100};
    worth_withdraw_verdicts(&worth);
    assert_int_equal(worth.in_company.verdict, VERDICT_UNCLEAR);
    assert_int_equal(worth.alone.verdict, VERDICT_NONE);
    assert_near(worth.break_even, 0, 0);
}

static void a_clear_cost_stands_out_of_noise(void **state) {
    MadeUp *run = made_up(*state);
    run->conclusion.control = run->conclusion.found.ratio = run->all_but[TYPE] = noise;
    assert_decided(run, DECISION_SPECIALIZE, DECISION_UNCLEAR);
    assert_contains(words(*state, run), "Undecided: this run does not show whether STRIDE is");
    assert_contains(words(*state, run), "Keep TYPE as a specialization constant: pushing it along with the "
                                        "cheaper values takes 3.00× as long");
    run->without[TYPE] = (Ratio){VERDICT_SLOWER, 1.3, 1.1, 1.5}; // which pushing STRIDE could explain
    assert_decided(run, DECISION_UNCLEAR, DECISION_UNCLEAR);
    run->all_but[TYPE] = run->without[TYPE];
    assert_decided(run, DECISION_SPECIALIZE, DECISION_UNCLEAR);
}

static void a_cost_near_the_threshold_names_the_one_that_would_settle_it(void **state) {
    MadeUp *run = made_up(*state);
    run->all_but[TYPE] = run->without[TYPE] = (Ratio){VERDICT_UNCLEAR, 1.015, 1.005, 1.025};
    assert_decided(run, DECISION_UNCLEAR, DECISION_PUSH);
    assert_contains(words(*state, run), "try --threshold 3.");
}

static void a_key_that_is_wrong_when_pushed_stays_specialized(void **state) {
    MadeUp *run = made_up(*state);
    run->all_but[TYPE] = run->without[TYPE] = (Ratio){0};
    assert_decided(run, DECISION_SPECIALIZE, DECISION_PUSH);
}

static void a_value_that_is_faster_pushed_is_recommended_so(void **state) {
    MadeUp *run = made_up(*state);
    run->all_but[STRIDE] = run->conclusion.found.ratio = faster;
    assert_decided(run, DECISION_SPECIALIZE, DECISION_PUSH_FASTER);
    assert_contains(words(*state, run), "Turn STRIDE into a push constant: pushing it takes 5.0% less");
    run->all_but[STRIDE] = run->conclusion.found.ratio = (Ratio){VERDICT_UNCLEAR, 0.95, 0.9, 1.005};
    assert_decided(run, DECISION_SPECIALIZE, DECISION_PUSH);
}

static void a_placeholder_is_not_shown_to_be_free(void **state) {
    MadeUp *run = made_up(*state);
    run->candidates[TYPE].is_default_zero = run->candidates[STRIDE].is_default_zero = true;
    assert_decided(run, DECISION_SPECIALIZE, DECISION_PUSH);
    assert_contains(words(*state, run), "Turn STRIDE* into");
    assert_contains(words(*state, run), "Keep TYPE as");
    assert_contains(words(*state, run), "with * was weighed at its default of 0");
    run->candidates[STRIDE].is_placeholder = true;
    assert_decided(run, DECISION_SPECIALIZE, DECISION_PLACEHOLDER);
    assert_contains(words(*state, run), "both forms were in effect the same");
    assert_false(text_contains_any_case(words(*state, run), "--max-time"));
}

// Estimates from half to three times the truth, each with an interval that holds it.
static bool measure_noise(void *random, const KeySet *sets, size_t count, Ratio *ratios, Error *error) {
    (void)sets;
    (void)error;
    for (size_t i = 0; i < count; i++) {
        double value = 0.5 + 2.5 * random_unit(random);
        ratios[i] = (Ratio){stats_verdict(value / 4, value * 4, 1), value, value / 4, value * 4};
    }
    return true;
}

static void a_search_through_noise_gives_no_advice(void **state) {
    enum { COUNT = 10 };
    Question question = {.candidates = {ARENA_NEW(*state, Candidate, COUNT), COUNT}};
    size_t kept = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = {seed};
        Ratio survey[1 + COUNT];
        Error error;
        measure_noise(&random, NULL, COUNT_OF(survey), survey, &error);
        Conclusion conclusion = {&question, 1, 1, noise, survey[0], survey + 1};
        SearchDesc desc = {COUNT, 1, survey[0], survey + 1, &random, measure_noise};
        assert_succeeds(search_run(*state, &desc, &conclusion.found, &error), &error);
        for (size_t key = 0; key < COUNT; key++) {
            kept += conclusion.found.kept[key];
            assert_int_equal(decision_for(&conclusion, key), DECISION_UNCLEAR);
        }
    }
    assert_true(kept > 100); // the search itself was taken in
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_sentences_follow_the_numbers),
        TEST(what_is_to_change_depends_on_the_form_that_a_value_has),
        TEST(each_value_is_named_once_whatever_was_found),
        TEST(a_value_without_a_name_is_called_by_its_kind),
        TEST(unclear_ratios_decide_nothing_whatever_the_search_kept),
        TEST(a_control_that_is_off_outweighs_clear_ratios),
        TEST(a_clear_cost_stands_out_of_noise),
        TEST(a_cost_near_the_threshold_names_the_one_that_would_settle_it),
        TEST(a_key_that_is_wrong_when_pushed_stays_specialized),
        TEST(a_value_that_is_faster_pushed_is_recommended_so),
        TEST(a_placeholder_is_not_shown_to_be_free),
        TEST(a_search_through_noise_gives_no_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
