#include "base/text.h"
#include "model/series.h"
#include "support/testing.h"

static const char *parsed(Arena *arena, const char *text, ScalarType type) {
    Scalar value;
    Error error;
    return scalar_parse(text, type, &value, &error) ? scalar_format(arena, value)
                                                    : arena_string(arena, error.message);
}

static const char *series(Arena *arena, const char *text, ScalarType type) {
    ScalarList values;
    Error error;
    if (!series_parse(arena, text, NULL, type, &values, &error)) {
        return arena_string(arena, error.message);
    }
    StringList texts = {0};
    LIST_EACH (const Scalar, value, &values) {
        LIST_ADD(arena, &texts, scalar_format(arena, *value));
    }
    return text_join(arena, &texts, " ");
}

static void integers_are_read_as_people_write_them(void **state) {
    assert_string_equal(parsed(*state, "0x1F", SCALAR_U32), "31");
    assert_string_equal(parsed(*state, "010", SCALAR_U32), "10");
    assert_string_equal(parsed(*state, "+7u", SCALAR_U32), "7");
    assert_string_equal(parsed(*state, "4k", SCALAR_U32), "4096");
    assert_string_equal(parsed(*state, "-2M", SCALAR_I32), "-2097152");
}

static void each_integer_type_holds_its_ends_and_no_more(void **state) {
    static const struct {
        ScalarType type;
        const char *below, *lowest, *highest, *above;
    } ends[] = {
        {SCALAR_U8, "-1", "0", "255", "256"},
        {SCALAR_I8, "-129", "-128", "127", "128"},
        {SCALAR_U16, "-1", "0", "65535", "64K"},
        {SCALAR_I16, "-32769", "-32768", "32767", "0x8000"},
        {SCALAR_U32, "-1", "0", "4294967295", "4096M"},
        {SCALAR_I32, "-2147483649", "-2147483648", "2147483647", "2147483648"},
        {SCALAR_U64, "-1", "0", "18446744073709551615", "18446744073709551616"},
        {SCALAR_I64, "-9223372036854775809", "-9223372036854775808", "9223372036854775807",
         "9223372036854775808"},
    };
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        assert_string_equal(parsed(*state, ends[i].lowest, ends[i].type), ends[i].lowest);
        assert_string_equal(parsed(*state, ends[i].highest, ends[i].type), ends[i].highest);
        assert_contains(parsed(*state, ends[i].below, ends[i].type), "does not fit");
        assert_contains(parsed(*state, ends[i].above, ends[i].type), "does not fit");
    }
}

static void an_integer_is_never_cut_from_something_else(void **state) {
    static const char *const texts[] = {"",    "1.5", "1.000", "1e3",  "12abc", "0x",
                                        "--1", "- 1", "1KB",   "true", "1 2"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_contains(parsed(*state, texts[i], SCALAR_I32), "is not a whole number");
    }
}

static void floats_take_the_spellings_of_glsl_and_yaml(void **state) {
    assert_string_equal(parsed(*state, "0.1f", SCALAR_F32), "0.1");
    assert_string_equal(parsed(*state, "-.5", SCALAR_F16), "-0.5");
    assert_string_equal(parsed(*state, "-.inf", SCALAR_F32), "-inf");
    assert_string_equal(parsed(*state, "NaN", SCALAR_F64), "nan");
    assert_string_equal(parsed(*state, "0x1p-2", SCALAR_F32), "0.25");
    assert_string_equal(parsed(*state, "1e-45", SCALAR_F32), "1e-45");
}

static void a_float_that_would_change_its_kind_is_refused(void **state) {
    assert_contains(parsed(*state, "70000", SCALAR_F16), "would be infinite");
    assert_contains(parsed(*state, "1e39", SCALAR_F32), "would be infinite");
    assert_contains(parsed(*state, "1e-9", SCALAR_F16), "would be zero");
    assert_contains(parsed(*state, "1e-400", SCALAR_F64), "would be zero");
    assert_contains(parsed(*state, "0x3f800000", SCALAR_F32), "value or its bits");
    assert_contains(parsed(*state, "1,5", SCALAR_F32), "is not a number");
    assert_contains(parsed(*state, "--1", SCALAR_F32), "is not a number");
}

static void a_bool_is_true_or_false(void **state) {
    assert_string_equal(parsed(*state, "True", SCALAR_BOOL), "true");
    assert_string_equal(parsed(*state, "0", SCALAR_BOOL), "false");
    assert_contains(parsed(*state, "2", SCALAR_BOOL), "is not a bool");
}

static void ranges_include_both_ends(void **state) {
    assert_string_equal(series(*state, "-2..2", SCALAR_I32), "-2 -1 0 1 2");
    assert_string_equal(series(*state, "32..1K:x2", SCALAR_U32), "32 64 128 256 512 1024");
    assert_string_equal(series(*state, "0..25:10, 7, 10", SCALAR_U32), "0 10 20 7");
    assert_string_equal(series(*state, "1..3,0.5", SCALAR_F32), "1 2 3 0.5");
    assert_string_equal(series(*state, "254..255", SCALAR_U8), "254 255");
    assert_string_equal(series(*state, "0x4000000000000000..0xffffffffffffffff:x2", SCALAR_U64),
                        "4611686018427387904 9223372036854775808");
}

static void a_range_without_an_end_in_sight_is_refused(void **state) {
    assert_contains(series(*state, "5..1", SCALAR_U32), "is empty");
    assert_contains(series(*state, "0..8:x2", SCALAR_U32), "never grows");
    assert_contains(series(*state, "1..8:x1", SCALAR_U32), "never grows");
    assert_contains(series(*state, "1..8:0", SCALAR_U32), "is not from 1");
    assert_contains(series(*state, "0..4000000000", SCALAR_U32), "limit of 1024");
    assert_contains(series(*state, "2047..2050", SCALAR_F16), "2049 does not fit in f16");
    assert_contains(series(*state, "1,,2", SCALAR_U32), "is not a whole number");
}

static void a_thousands_separator_is_not_taken_for_axes(void **state) {
    uint64_t axes[3];
    Error error;
    assert_succeeds(series_parse_axes(*state, "1K, 24", NULL, UINT32_MAX, axes, &error), &error);
    assert_memory_equal(axes, ((uint64_t[]){1024, 24, 1}), sizeof axes);
    assert_false(series_parse_axes(*state, "1,024", NULL, UINT32_MAX, axes, &error));
    assert_contains(error.message, "without separators");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(integers_are_read_as_people_write_them),
        TEST(each_integer_type_holds_its_ends_and_no_more),
        TEST(an_integer_is_never_cut_from_something_else),
        TEST(floats_take_the_spellings_of_glsl_and_yaml),
        TEST(a_float_that_would_change_its_kind_is_refused),
        TEST(a_bool_is_true_or_false),
        TEST(ranges_include_both_ends),
        TEST(a_range_without_an_end_in_sight_is_refused),
        TEST(a_thousands_separator_is_not_taken_for_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
