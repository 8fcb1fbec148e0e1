#include "support/testing.h"

#include "report/code_findings.h"
#include "report/diff_report.h"

static const CodeFacts lean = {16, {true, 0}, 1, 400, "lean"};

static void add_target(Arena *arena, Result *result, const char *target, CodeFacts push) {
    ExperimentResult experiment = {arena_format(arena, "blur/target=%s", target)};
    LIST_ADD(arena, &experiment.params, (Param){PARAM_TARGET, target});
    LIST_ADD(arena, &experiment.variants, (VariantResult){"spec", .code = lean});
    LIST_ADD(arena, &experiment.variants, (VariantResult){"push", .code = push});
    LIST_ADD(arena, &result->experiments, experiment);
    LIST_ADD(arena, &result->targets, (CompileTarget){target});
    result->settings.compile_only = true;
}

static const char *sentence_of(Arena *arena, CodeFacts on_a, CodeFacts on_b) {
    Result result = {0};
    add_target(arena, &result, "a", on_a);
    add_target(arena, &result, "b", on_b);
    code_findings_add(arena, &result);
    assert_int_equal(result.findings.count, 1);
    return result.findings.items[0].text;
}

static void the_sentence_says_what_changed_and_where(void **state) {
    CodeFacts heavy = {256, {true, 9}, 0.25, 800, "heavy"};
    assert_string_equal(sentence_of(*state, lean, lean), "push compiles to the same code as spec.");
    assert_string_equal(
        sentence_of(*state, heavy, heavy),
        "Against spec, push has more spills, 240 more registers, lower occupancy and 2.00× the code size.");
    assert_string_equal(
        sentence_of(*state, lean, heavy),
        "Against spec, push has more spills (on b), up to 240 more registers, lower occupancy (on b) and "
        "1.00× to 2.00× the code size. It compiles to the same code as spec on a.");
}

static void equal_figures_are_not_called_the_same_code(void **state) {
    CodeFacts unseen = lean;
    unseen.hash = NULL;
    assert_string_equal(
        sentence_of(*state, unseen, unseen),
        "Against spec, push has as many registers, the same occupancy and 1.00× the code size.");
    assert_string_equal(sentence_of(*state, (CodeFacts){12}, (CodeFacts){8}),
                        "Against spec, push has 4 to 8 fewer registers.");
}

static void the_same_instructions_are_not_the_same_code_where_they_take_more(void **state) {
    CodeFacts crowded = lean;
    crowded.occupancy = 0.125;
    assert_string_equal(sentence_of(*state, crowded, crowded),
                        "Against spec, push has as many registers, lower occupancy and 1.00× the code size.");
    CodeFacts narrow = lean;
    narrow.registers = 32;
    assert_false(code_is_same(lean, narrow));
}

static void targets_that_answer_alike_answer_once(void **state) {
    Result result = {0};
    const char *const targets[] = {"a", "b", "c"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        add_target(*state, &result, targets[i], lean);
        result.experiments.items[i].study = "demo";
        const char *id = result.experiments.items[i].id;
        LIST_ADD(*state, &result.findings, (Finding){"demo", "", "Is it?", i == 1 ? "No." : "Yes.", id});
        LIST_ADD(*state, &result.findings, (Finding){"demo", "", "Really?", "Yes.", id});
    }
    code_findings_add(*state, &result);
    assert_int_equal(result.findings.count, 2);
    assert_string_equal(result.findings.items[0].answer, "a, c: Yes. b: No.");
    assert_string_equal(result.findings.items[1].text, "Really? Yes.");
}

static Diff diff_of(Arena *arena, CodeFacts old, CodeFacts new, bool is_compiled) {
    Result *results = ARENA_NEW(arena, Result, 2);
    add_target(arena, &results[0], "a", old);
    add_target(arena, &results[1], "a", new);
    results[0].settings.compile_only = results[1].settings.compile_only = is_compiled;
    return diff_results(arena, &results[0], &results[1], 5);
}

static void assert_gate(Arena *arena, CodeFacts old, CodeFacts new, const char *verdict, bool fails,
                        size_t blind_spots) {
    Diff diff = diff_of(arena, old, new, true);
    assert_string_equal(change_name(&diff.changes.items[1]), verdict);
    assert_int_equal(diff_fails(&diff), fails);
    assert_int_equal(diff.blind_spots.count, blind_spots);
}

static void the_gate_is_spills_and_occupancy_alone(void **state) {
    CodeFacts spilling = {16, {true, 1}, 1, 400};
    CodeFacts crowded = {16, {true, 0}, 0.75, 400};
    assert_gate(*state, lean, lean, "same code", false, 0);
    assert_gate(*state, lean, (CodeFacts){32, {true, 0}, 1, 9000}, "no worse", false, 0);
    assert_gate(*state, lean, spilling, "new spills", true, 0);
    assert_gate(*state, spilling, spilling, "no worse", false, 0);
    assert_gate(*state, spilling, lean, "no worse", false, 0);
    assert_gate(*state, lean, crowded, "lower occupancy", true, 0);
    assert_gate(*state, crowded, lean, "no worse", false, 0);
    assert_gate(*state, lean, (CodeFacts){16}, "unclear", false, 1);
    Diff blind = diff_of(*state, lean, (CodeFacts){16}, true);
    assert_contains(diff_conclusion(*state, &blind), "spills or occupancy are unknown for 1 of 2 variants");
    assert_gate(*state, lean, (CodeFacts){8, {true, 0}, 1, 400, .has_scratch = true}, "new spills", true, 0);
    Diff timed = diff_of(*state, lean, spilling, false);
    assert_false(diff_fails(&timed));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_sentence_says_what_changed_and_where),
        TEST(equal_figures_are_not_called_the_same_code),
        TEST(the_same_instructions_are_not_the_same_code_where_they_take_more),
        TEST(targets_that_answer_alike_answer_once),
        TEST(the_gate_is_spills_and_occupancy_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
