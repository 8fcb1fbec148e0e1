#include "support/testing.h"

#include <string.h>

#include "base/utf8.h"
#include "model/format.h"
#include "render/terminal.h"
#include "report/report.h"
#include "support/sample_results.h"

#define assert_lacks(text, part) assert_null(strstr(text, part))

static const char *shown_in(Arena *arena, Report report, TerminalStyle style) {
    Document document = report_document(arena, &report);
    Text text = {.arena = arena};
    document_to_terminal(&text, &document, style);
    return text_string(&text);
}

static const char *shown(Arena *arena, const Result *result, bool details) {
    return shown_in(arena, (Report){result, 1, details}, (TerminalStyle){0});
}

static VariantResult *push_of(Result *result, size_t experiment) {
    return &result->experiments.items[experiment].variants.items[1];
}

static void a_case_has_an_aligned_row_for_each_variant(void **state) {
    Result result = sample_case(*state);
    push_of(&result, 0)->name = "推送";
    assert_contains(shown(*state, &result, false), "Example GPU  Example 1.2, Vulkan 1.3.0\n\n"
                                                   "variant    time  ratio  95% interval  verdict   "
                                                   "registers  compile  break-even   written  max error\n"
                                                   "spec     123 µs                       baseline         "
                                                   "16  15.0 ms              all 4096          0\n"
                                                   "推送     370 µs  3.01×  2.99 to 3.03  slower           "
                                                   "24  15.0 ms          61  all 4096          0\n");
}

static void a_study_is_a_matrix_under_its_shared_parameters(void **state) {
    Result result = sample_study(*state);
    params_add_number(*state, &push_of(&result, 0)->driver_statistics, "Binary Size", 2048);
    push_of(&result, 0)->driver_statistics.items[0].number = 16;
    const char *text = shown(*state, &result, false);
    assert_contains(text, "With precision=f32:\n\n"
                          "depth    spec            push\n"
                          "    1  123 µs      1.00±.01 =\n"
                          "    8  123 µs 16r  1.23±.01 ▲ 24r\n");
    assert_contains(text, "push            15.0 ms   16 to 24      2 KiB          61\n");
    assert_contains(text, "Pushing costs more at depth.\n\nWith precision=f32:");
    assert_contains(shown(*state, &result, true), "   64  push     375 µs   3.05×");
    assert_contains(shown(*state, &result, true), "Binary Size");
}

static void experiments_with_another_baseline_get_their_own_matrix(void **state) {
    Result result = sample_study(*state);
    result.experiments.items[2].variants.items[0].name = "baked";
    assert_contains(shown(*state, &result, false), "With depth=64, precision=f32:\n\n baked ");
}

static void a_reason_that_repeats_is_given_once(void **state) {
    Result result = sample_study(*state);
    for (size_t i = 0; i < 2; i++) {
        *push_of(&result, i) = (VariantResult){"push", STATUS_SKIPPED, "no f64"};
    }
    *push_of(&result, 2) = (VariantResult){"push", STATUS_WRONG, "2 differ:\n  [0] is 1"};
    const char *text = shown(*state, &result, false);
    assert_contains(text, "push wrong in demo/depth=64:\n    2 differ:\n      [0] is 1\n");
    assert_contains(text, "push skipped in 2 experiments: no f64\n");
}

static void every_cause_for_doubt_is_shown(void **state) {
    for (int is_study = 0; is_study < 2; is_study++) {
        Result result = is_study ? sample_study(*state) : sample_case(*state);
        result.device.kind = DEVICE_SOFTWARE;
        result.incomplete = "interrupted";
        LIST_ADD(*state, &result.experiments.items[0].warnings, "clocks disagree");
        push_of(&result, 0)->near_floor = true;
        push_of(&result, 0)->note = "other order";
        const char *text = shown(*state, &result, false);
        assert_contains(text, "tell nothing about GPUs");
        assert_contains(text, "finished: interrupted");
        assert_contains(text, "clocks disagree");
        assert_contains(text, is_study ? "†1.00" : "†370 µs");
        assert_contains(text, "takes 2.00 µs. † marks a time");
        assert_contains(text, "other order");
    }
}

static void a_check_shows_what_was_written_and_no_times(void **state) {
    Result result = sample_case(*state);
    LIST_EACH (VariantResult, variant, &result.experiments.items[0].variants) {
        *variant = (VariantResult){variant->name, .outputs = variant->outputs};
    }
    LIST_ADD(*state, &push_of(&result, 0)->outputs,
             (OutputResult){NULL, {1, 2}, .count = 8, .written = 2, .in_place = true});
    assert_contains(shown(*state, &result, false), "variant  status  output          written  max error\n"
                                                   "spec     ok      1 (out)        all 4096          0\n"
                                                   "push     ok      1 (out)        all 4096          0\n"
                                                   "                 1.2      2 of 8 changed\n");
}

static void advice_hides_its_experiments_but_not_their_faults(void **state) {
    Result result = sample_advice(*state);
    *push_of(&result, 0) = (VariantResult){"push", STATUS_WRONG, "it differs"};
    const char *text = shown(*state, &result, false);
    assert_contains(text, "RADIUS  specialize  3.00±.10 ▲  1.50±.50 ?   246 µs");
    assert_contains(text, "-120 ns  -600 ns to 250 ns");
    assert_contains(text, "it differs");
    assert_lacks(text, "123 µs");
    assert_contains(shown(*state, &result, true), "123 µs");
}

static void advice_opens_with_what_to_change(void **state) {
    Result result = sample_advice(*state);
    const char *parts[] = {"Turn GAIN into", "    layout(offset = 4) float GAIN;\n",
                           "    float GAIN = p.GAIN;\n", "from 4 to 8 bytes", "in company"};
    const char *rest = shown(*state, &result, false);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
}

static void advice_explains_only_the_columns_that_it_has(void **state) {
    Result result = sample_advice(*state);
    assert_contains(shown(*state, &result, false), "repay");
    Worth *worth = result.advice->worths.items;
    *worth = (Worth){worth->key, .in_company = worth->in_company};
    const char *text = shown(*state, &result, false);
    assert_contains(text, "saves.");
    assert_lacks(text, "alone");
    assert_lacks(text, "registers");
    assert_lacks(text, "repay");
}

static void two_results_stand_side_by_side(void **state) {
    Result results[] = {sample_study(*state), sample_study(*state)};
    results[1].experiments.count = 2;
    push_of(&results[1], 1)->median_ns = 152e3;
    const char *text = shown_in(*state, (Report){results, 2}, (TerminalStyle){0});
    assert_contains(text,
                    "    8  push             151 µs  1.23±.01 ▲           24          152 µs  1.23±.01 ▲ ");
    assert_contains(text, "   64  push             375 µs  3.05±.02 ▲           24\n");
}

static void headers_name_results_by_what_tells_them_apart(void **state) {
    Result results[] = {sample_study(*state), sample_study(*state), sample_study(*state)};
    results[0].device.name = "Other GPU";
    results[1].device.driver = "Example 2.0";
    results[2].file = "again.json";
    assert_contains(
        shown_in(*state, (Report){results, 3}, (TerminalStyle){0}),
        "A: Other GPU     A ratio  A registers  B: Example 2.0     B ratio  B registers  C: again.json");
}

static void a_ratio_that_its_times_contradict_is_marked_in_every_table(void **state) {
    Result results[] = {sample_study(*state), sample_study(*state)};
    Report reports[] = {{results, 1}, {results, 1, .details = true}, {results, 2}};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        push_of(results, 1)->median_ns = 151e3 * 1.04;
        assert_lacks(shown_in(*state, reports[i], (TerminalStyle){0}), "‡");
        push_of(results, 1)->median_ns = i ? 151e3 * 1.06 : 151e3 / 1.06;
        const char *text = shown_in(*state, reports[i], (TerminalStyle){0});
        assert_contains(text, "‡1.23");
        assert_contains(text, "‡ marks a noisy ratio");
        assert_lacks(text, "‡3.05");
    }
}

static void ratios_are_explained_only_where_there_are_some(void **state) {
    Result results[] = {sample_study(*state), sample_study(*state)};
    for (size_t i = 0; i < results->experiments.count; i++) {
        results[0].experiments.items[i].variants.count = results[1].experiments.items[i].variants.count = 1;
    }
    for (size_t count = 1; count <= 2; count++) {
        assert_lacks(shown_in(*state, (Report){results, count}, (TerminalStyle){0}), "95% interval");
    }
}

static void results_of_different_sizes_say_so(void **state) {
    Result results[] = {sample_study(*state), sample_study(*state)};
    assert_lacks(shown_in(*state, (Report){results, 2}, (TerminalStyle){0}), "not their times");
    results[1].experiments.items[0].variants.items[0].outputs.items[0].count = 64;
    assert_contains(shown_in(*state, (Report){results, 2}, (TerminalStyle){0}), "not their times");
}

static void a_narrow_terminal_folds_tables_and_wraps_text(void **state) {
    Result result = sample_case(*state);
    const char *text = shown_in(*state, (Report){&result, 1}, (TerminalStyle){.columns = 50});
    StringList lines = utf8_wrap(*state, text, SIZE_MAX);
    for (size_t i = 0; i < lines.count; i++) {
        assert_in_range(utf8_width(lines.items[i]), 0, 50);
    }
    assert_contains(text, "\nvariant  registers  compile");
}

static void a_name_cannot_drive_the_terminal(void **state) {
    Result result = sample_case(*state);
    push_of(&result, 0)->name = "a\033[2J\r\xc2\x9b\xff";
    assert_contains(shown(*state, &result, false), "a\\x1b[2J\\x0d\\u009b\\xff");
}

static void printed_intervals_hold_the_real_ones(void **state) {
    Ratio near_one = {VERDICT_SLOWER, 1.0124, 1.0109, 1.0131};
    assert_string_equal(format_ratio(*state, near_one), "1.012×");
    assert_string_equal(format_interval(*state, near_one), "1.010 to 1.014");
    assert_string_equal(format_interval(*state, (Ratio){VERDICT_SLOWER, 3.01, 3.00, 3.02}), "3.00 to 3.02");
    assert_string_equal(format_short_ratio(*state, (Ratio){VERDICT_SLOWER, 3.014, 3.01, 3.023}),
                        "3.01±.02 ▲");
    assert_string_equal(format_short_ratio(*state, (Ratio){VERDICT_SLOWER, 29.97, 29.9, 30.2}), "30.0±0.2 ▲");
    assert_string_equal(format_short_ratio(*state, (Ratio){VERDICT_FASTER, 0.0731, 0.073, 0.0732}),
                        "0.073±.001 ▼");
    assert_string_equal(format_short_ratio(*state, (Ratio){VERDICT_UNCLEAR, 1.27, 0.405, 3.231}),
                        "0.40 to 3.24 ?");
    assert_string_equal(format_estimate(*state, 3310), "3400");
    assert_string_equal(format_estimate(*state, 0.2), "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_case_has_an_aligned_row_for_each_variant),
        TEST(a_study_is_a_matrix_under_its_shared_parameters),
        TEST(experiments_with_another_baseline_get_their_own_matrix),
        TEST(a_reason_that_repeats_is_given_once),
        TEST(every_cause_for_doubt_is_shown),
        TEST(a_check_shows_what_was_written_and_no_times),
        TEST(advice_hides_its_experiments_but_not_their_faults),
        TEST(advice_opens_with_what_to_change),
        TEST(advice_explains_only_the_columns_that_it_has),
        TEST(two_results_stand_side_by_side),
        TEST(headers_name_results_by_what_tells_them_apart),
        TEST(a_ratio_that_its_times_contradict_is_marked_in_every_table),
        TEST(ratios_are_explained_only_where_there_are_some),
        TEST(results_of_different_sizes_say_so),
        TEST(a_narrow_terminal_folds_tables_and_wraps_text),
        TEST(a_name_cannot_drive_the_terminal),
        TEST(printed_intervals_hold_the_real_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
