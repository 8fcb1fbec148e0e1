#include "support/testing.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "support/sample_results.h"
#include "json/result.h"

static const char *written(Arena *arena, const Result *result) {
    Text text = {.arena = arena};
    result_to_json(&text, result);
    return text_string(&text);
}

static Bytes bytes_of(const char *text) {
    return (Bytes){(const uint8_t *)text, strlen(text)};
}

static Result round_trip(Arena *arena, const Result *result) {
    Result back;
    Error error;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        LIST_EACH (VariantResult, variant, &experiment->variants) {
            variant->code = result_code(variant); // as the engine does
        }
    }
    assert_succeeds(result_from_json(arena, bytes_of(written(arena, result)), &back, &error), &error);
    assert_string_equal(written(arena, &back), written(arena, result));
    return back;
}

static const char *refusal(Arena *arena, const char *json) {
    Result result;
    Error error;
    assert_false(result_from_json(arena, bytes_of(json), &result, &error));
    assert_int_equal(error.status, EXIT_BAD_INPUT);
    return arena_string(arena, error.message);
}

static const char *refusal_of_variant(Arena *arena, const char *members) {
    return refusal(arena, arena_format(arena,
                                       "{\"schema\": 1, \"device\": {}, \"experiments\": "
                                       "[{\"id\": \"a\", \"variants\": [{\"name\": \"v\", %s}]}]}",
                                       members));
}

static void a_study_comes_back(void **state) {
    Result study = sample_study(*state);
    Result back = round_trip(*state, &study);
    size_t deepest = 0;
    while (!text_equal(back.experiments.items[deepest].id, "demo/depth=64")) {
        deepest++;
    }
    const VariantResult *push = result_variant(&back.experiments.items[deepest], "push");
    assert_near(push->median_ns, 375000, 0);
    assert_near(push->ratio.high, 375.0 / 123 * 1.004, 1e-12);
    assert_int_equal(push->ratio.verdict, VERDICT_SLOWER);
    assert_int_equal(push->samples_ns.count, 21);
    assert_int_equal(push->outputs.items[0].slot.binding, 1);
    assert_near(result_registers(push), 24, 0);
    assert_int_equal(back.device.kind, DEVICE_DISCRETE);
    assert_string_equal(back.plots.items[0].marks.items[0].label, "crossover");
    assert_null(back.advice);
}

static void no_spills_and_unknown_spills_stay_apart(void **state) {
    Result result = sample_case(*state);
    result.experiments.items[0].variants.items[0].code.spills.known = true;
    const VariantResult *back = round_trip(*state, &result).experiments.items[0].variants.items;
    assert_true(back[0].code.spills.known);
    assert_false(back[1].code.spills.known);
    assert_contains(refusal_of_variant(*state, "\"status\": \"ok\", \"median_ns\": null, \"spills\": -1"),
                    ".spills");
}

static void advice_comes_back(void **state) {
    Result advised = sample_advice(*state);
    const Advice *advice = round_trip(*state, &advised).advice;
    assert_string_equal(advice->pinned.items[0], "WG");
    assert_int_equal(advice->worths.items[0].alone.verdict, VERDICT_UNCLEAR);
    assert_int_equal(advice->worths.items[1].alone.verdict, VERDICT_NONE);
    assert_near(advice->worths.items[1].saved_low_ns, -600, 0);
}

static void an_empty_result_comes_back(void **state) {
    Result back = round_trip(*state, &(Result){0});
    assert_null(back.device.name);
    assert_int_equal(back.experiments.count, 0);
}

static void extreme_values_do_not_lose_a_result(void **state) {
    Result result = sample_case(*state);
    ExperimentResult *experiment = &result.experiments.items[0];
    result.settings.seed = UINT64_MAX;
    experiment->id = "caf\xe9 \xed\xa0\x80 µ";
    experiment->variants.items[1].outputs.items[0].max_error = DBL_MAX;
    experiment->variants.items[1].ratio.high = (double)INFINITY;
    params_add_number(*state, &experiment->params, "\xff", (double)INFINITY);
    Result back = round_trip(*state, &result);
    assert_true(back.settings.seed == UINT64_MAX);
    assert_string_equal(back.experiments.items[0].id, "caf\\xe9 \\xed\\xa0\\x80 µ");
    assert_string_equal(params_text(&back.experiments.items[0].params, "\\xff"), "inf");
}

static void a_variant_takes_one_line(void **state) {
    Result result = sample_case(*state);
    const char *line = strstr(written(*state, &result), "{\"name\":\"spec\"");
    assert_true(strstr(line, "]},\n") == strchr(line, '\n') - 3);
    assert_contains(line, "\"verdict\":null,\"ratio\":null");
}

static void a_byte_order_mark_and_unknown_keys_are_passed_over(void **state) {
    const char *json = "\xef\xbb\xbf{\"schema\": 1, \"later\": [1], \"device\": {}, \"experiments\": []}\r\n";
    Result result;
    Error error;
    assert_succeeds(result_from_json(*state, bytes_of(json), &result, &error), &error);
}

static void a_refusal_names_the_cause(void **state) {
    assert_contains(refusal(*state, ""), "empty");
    assert_contains(refusal(*state, "\xff\xfe{"), "UTF-16");
    assert_contains(refusal(*state, "{\n\"schema\": 1,\n<<<<"), "line 3");
    assert_contains(refusal(*state, "[]"), "not a result file");
    assert_contains(refusal(*state, "{\"schema\": 2}"), "newer unswitch");
    assert_contains(refusal(*state, "{\"schema\": 1, \"device\": {}}"), ".experiments is missing");
    assert_contains(refusal_of_variant(*state, "\"status\": \"fine\""),
                    ".experiments[0].variants[0].status must be one of ok, wrong, skipped");
    assert_contains(refusal_of_variant(*state, "\"status\": \"ok\", \"median_ns\": -1"), "median_ns must be");
    assert_contains(
        refusal_of_variant(*state, "\"status\": \"ok\", \"median_ns\": 1, \"samples_ns\": [1, \"2\"]"),
        "samples_ns[1] must be");
    assert_contains(refusal_of_variant(*state, "\"status\": \"ok\", \"median_ns\": 1, \"verdict\": \"same\""),
                    "ratio must be");
}

static void every_truncation_is_refused(void **state) {
    Result result = sample_case(*state);
    const char *json = written(*state, &result);
    for (size_t size = 0; size + 1 < strlen(json); size++) {
        refusal(*state, arena_copy(*state, json, size));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_study_comes_back),
        TEST(no_spills_and_unknown_spills_stay_apart),
        TEST(advice_comes_back),
        TEST(an_empty_result_comes_back),
        TEST(extreme_values_do_not_lose_a_result),
        TEST(a_variant_takes_one_line),
        TEST(a_byte_order_mark_and_unknown_keys_are_passed_over),
        TEST(a_refusal_names_the_cause),
        TEST(every_truncation_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
