#include "support/testing.h"

#include <math.h>

#include <string.h>

#include "base/text.h"
#include "model/expression.h"

static bool find(void *context, const char *name, Number *number, Error *error) {
    (void)context;
    *number = (Number){text_equal(name, "K") ? 10 : text_equal(name, "light.size[1]") ? 3 : 0};
    return number->value != 0 || FAIL(error, EXIT_BAD_INPUT, "no %s", name);
}

static const Scope scope = {find};

static void assert_value(Arena *arena, const char *text, ScalarType type, const char *expected) {
    Scalar value;
    Error error;
    assert_succeeds(expression_scalar(text, &scope, type, &value, &error), &error);
    assert_string_equal(scalar_format(arena, value), expected);
}

static void assert_refused(const char *text, ScalarType type, const char *part) {
    Error error;
    assert_false(expression_scalar(text, &scope, type, &(Scalar){0}, &error));
    if (!strstr(error.message, part)) {
        fail_msg("%s: %s", text, error.message);
    }
}

static void operators_have_the_precedence_of_c(void **state) {
    static const char *const rows[][2] = {
        {"1+2*3", "7"},          {"(1+2)*3", "9"},     {"10-4-3", "3"},
        {"64/4/2", "8"},         {"2*7%4", "2"},       {"-7 % 4", "-3"},
        {"2*-K", "-20"},         {"!0*5", "5"},        {"!K == 0", "1"},
        {"1<2 == 1", "1"},       {"1 || 0 && 0", "1"}, {"0.5 && 4096M", "1"},
        {"K>=10 && K<=10", "1"}, {"K != 10", "0"},     {"0 && 1/0", "0"},
        {"1 || K % 0", "1"},     {"ceil(K/4)", "3"},   {"floor(-K/4)", "-3"},
        {"min(K, 4, 7)", "4"},   {"max(1,K)-1", "9"},  {"K/4*2", "5"},
        {"4K", "4096"},          {"4*K", "40"},        {"4K/K*5", "2048"},
        {"0x1e+1", "31"},        {"1e+1+1", "11"},     {"light.size[1]*2", "6"},
        {"true+1", "2"},         {"-2+3", "1"},        {"!!K - -K", "11"},
        {"!K+1", "1"},           {"ceil(-1/2)", "0"},  {"-min(1,2)*+3", "-3"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_value(*state, rows[i][0], SCALAR_I64, rows[i][1]);
    }
    assert_value(*state, "1/K", SCALAR_F32, "0.1");
    assert_value(*state, "-1/4", SCALAR_F64, "-0.25");
    assert_value(*state, "K > 4", SCALAR_BOOL, "true");
}

static void integers_are_never_rounded(void **state) {
    assert_value(*state, "18446744073709551615", SCALAR_U64, "18446744073709551615");
    assert_value(*state, "9007199254740990+1", SCALAR_U64, "9007199254740991");
    assert_refused("9007199254740993+0", SCALAR_U64, "2^53");
    assert_refused("(4096M*4096M+1) % 2", SCALAR_U32, "2^53");
    assert_refused("K/4", SCALAR_U32,
                   "K/4 is 2.5, which is not a whole number; write ceil(K/4) or floor(K/4)");
    assert_refused("1-K", SCALAR_U32, "1-K = -9 does not fit in u32");
    assert_refused("1e300*1e300", SCALAR_F64, "does not fit");
}

static void nothing_else_is_an_expression(void **state) {
    const char *texts[] = {"2^3",  "1?2:3", "K=3",     "1,2",   "(1,2)", "sqrt(4)", "abs(1)",
                           "1<<2", "1&1",   "1+",      "(1",    "1)+(",  "min()",   "4 K",
                           "1~2",  "1 !2",  "2 ! = 2", "\"a\"", "#1",    "()",      "ceil(1,2)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_refused(texts[i], SCALAR_U32, "is not a number or an expression");
    }
    assert_refused("2*Q", SCALAR_U32, "in 2*Q, no Q");
    assert_refused("2*4Q", SCALAR_U32, "'4Q' is not a number");
    assert_refused("min(1, K/0)", SCALAR_U32, "divides by zero");
    Text sum = {.arena = *state};
    while (sum.length <= MAX_EXPRESSION_LENGTH) {
        text_add(&sum, "+1");
    }
    assert_refused(text_string(&sum), SCALAR_U32, "longer than the limit");
}

static void comparisons_do_not_chain(void **state) {
    const char *texts[] = {"2 < K < 8",     "2<=K<=8",     "8 > K+1 >= (2)",
                           "K == 10 == 10", "1 != K != 2", "!(1<2<3)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_refused(texts[i], SCALAR_U32, "write A < B && B < C");
    }
    assert_value(*state, "(2 < K) < 8", SCALAR_U32, "1");
    assert_value(*state, "1<=2 == 3>=4", SCALAR_U32, "0");
    assert_value(*state, "max(1<2, 2<1) == 1 && 1 != (2 != 2)", SCALAR_U32, "1");
}

static void a_name_is_mentioned_only_as_a_word(void **state) {
    (void)state;
    assert_true(expression_mentions("f32:2*n:random", "n"));
    assert_true(expression_mentions("1..64:xSTEP", "STEP"));
    assert_true(expression_mentions("f32:xs", "xs"));
    assert_false(expression_mentions("f32:4K:random:x", "n"));
    assert_false(expression_mentions("4K+K2", "K"));
}

static void a_parsed_expression_follows_its_inputs(void **state) {
    (void)state;
    ParsedExpression parsed;
    Error error;
    assert_succeeds(expression_parse("-a + 4K / b * a", &parsed, &error), &error);
    assert_int_equal(parsed.inputs.count, 2);
    assert_string_equal(parsed.inputs.items[1].name, "b");
    *parsed.inputs.items[0].value = 3;
    for (int b = 1; b <= 4; b *= 2) {
        *parsed.inputs.items[1].value = b;
        assert_near(expression_value(&parsed), 4096.0 / b * 3 - 3, 0);
    }
    *parsed.inputs.items[1].value = 0;
    assert_true(isnan(expression_value(&parsed)));
    expression_release(&parsed);
    assert_false(expression_parse("1 < a < 2", &parsed, &error));
    expression_release(&parsed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(operators_have_the_precedence_of_c), TEST(integers_are_never_rounded),
        TEST(nothing_else_is_an_expression),      TEST(comparisons_do_not_chain),
        TEST(a_name_is_mentioned_only_as_a_word), TEST(a_parsed_expression_follows_its_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
