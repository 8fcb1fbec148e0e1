// muparser parses. Its integer flavour is the one whose operators can all be replaced, which is how it comes
// to know exactly ours, and how each step is watched for rounding. Values are doubles all the same.
#include "model/expression.h"

#include <ctype.h>
#include <math.h>
#include <muParserDLL.h>
#include <string.h>

#include "base/text.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"
#define NAME_CHARACTERS LETTERS DIGITS ".[]"

static const double FIRST_INEXACT = 0x1p53;

typedef struct {
    Arena arena;
    const Scope *scope;
    bool is_rounded;
    bool has_failed; // a number or a name, as `error` says
    Error *error;
    ParsedExpression *kept; // when set, gets the parser, and names are left open
} Evaluation;

// muparser passes no context to operators or to the reader of numbers.
static _Thread_local Evaluation *current;

static double watched(double value) {
    current->is_rounded |= fabs(value) >= FIRST_INEXACT;
    return value;
}

// A division by zero gives NaN, which every step hands on unless && or || has its answer without it.
#define OPERATOR(name, result)                                       \
    static double name(double a, double b) {                         \
        return isnan(a) || isnan(b) ? (double)NAN : watched(result); \
    }

OPERATOR(plus, a + b)
OPERATOR(minus, a - b)
OPERATOR(times, (a * b))
OPERATOR(over, b == 0 ? (double)NAN : a / b)
OPERATOR(modulo, fmod(a, b))
OPERATOR(below, a < b)
OPERATOR(at_most, a <= b)
OPERATOR(above, a > b)
OPERATOR(at_least, a >= b)
OPERATOR(equal, a == b)
OPERATOR(unequal, a != b)
OPERATOR(lesser, fmin(a, b))
OPERATOR(greater, fmax(a, b))

static double both(double a, double b) {
    return a == 0 ? 0 : isnan(a) ? a : unequal(b, 0);
}

static double either(double a, double b) {
    return a == 0 ? unequal(b, 0) : unequal(a, 0);
}

static double fold(muFun2_t step, const double *values, int count) {
    double result = values[0];
    for (int i = 1; i < count; i++) {
        result = step(result, values[i]);
    }
    return result;
}

static double least(const double *values, int count) {
    return fold(lesser, values, count);
}

static double most(const double *values, int count) {
    return fold(greater, values, count);
}

// Of the number that starts there, or of what was meant as one: "4K", "1e-6", "4Q". 0 for anything else.
static size_t number_length(const char *text) {
    if (!isdigit((unsigned char)*text) && *text != '.') {
        return 0;
    }
    size_t length = strspn(text, LETTERS DIGITS ".");
    bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    bool has_signed_exponent = tolower((unsigned char)text[length - 1]) == (is_hex ? 'p' : 'e') &&
                               (text[length] == '-' || text[length] == '+');
    return has_signed_exponent ? length + 1 + strspn(text + length + 1, LETTERS DIGITS ".") : length;
}

static int read_number(const char *rest, int *position, double *value) {
    size_t length = number_length(rest);
    const char *text = arena_copy(&current->arena, rest, length);
    Scalar number = {0};
    if (length && !current->has_failed) {
        current->has_failed = !scalar_parse(text, SCALAR_U64, &number, current->error) &&
                              !scalar_parse(text, SCALAR_F64, &number, current->error);
    }
    *value = watched(scalar_to_double(number));
    *position += (int)length;
    return length > 0;
}

static double *read_name(const char *name, void *context) {
    Evaluation *evaluation = context;
    const Scope *scope = evaluation->scope;
    Number number = {text_equal_any_case(name, "true")};
    bool is_name = number.value == 0 && !text_equal_any_case(name, "false");
    if (is_name && evaluation->kept) {
        ExpressionInput input = {arena_string(&evaluation->arena, name),
                                 ARENA_NEW(&evaluation->arena, double, 1)};
        LIST_ADD(&evaluation->arena, &evaluation->kept->inputs, input);
        return input.value;
    }
    if (is_name && !evaluation->has_failed) {
        evaluation->has_failed = scope
                                     ? !scope->find(scope->context, name, &number, evaluation->error)
                                     : !FAIL(evaluation->error, EXIT_BAD_INPUT, "'%s' is not a number", name);
    }
    evaluation->is_rounded |= number.is_rounded;
    return arena_copy(&evaluation->arena, &number.value, sizeof number.value);
}

static muParserHandle_t make_parser(Evaluation *evaluation) {
    // With C's precedence.
    static const struct {
        const char *name;
        muFun2_t apply;
        int precedence;
    } operators[] = {{"||", either, 0}, {"&&", both, 1},    {"==", equal, 2}, {"!=", unequal, 2},
                     {"<", below, 3},   {"<=", at_most, 3}, {">", above, 3},  {">=", at_least, 3},
                     {"+", plus, 4},    {"-", minus, 4},    {"*", times, 5},  {"/", over, 5},
                     {"%", modulo, 5}};
    muParserHandle_t parser = mupCreate(muBASETYPE_INT);
    mupClearOprt(parser);
    mupClearFun(parser);
    mupClearConst(parser);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        mupDefineOprt(parser, operators[i].name, operators[i].apply, operators[i].precedence,
                      muOPRT_ASCT_LEFT, false);
    }
    mupDefineOprt(parser, "~", minus, 6, muOPRT_ASCT_RIGHT, false);
    mupDefineOprt(parser, "^", equal, 6, muOPRT_ASCT_RIGHT, false);
    mupDefineFun1(parser, "ceil", ceil, false);
    mupDefineFun1(parser, "floor", floor, false);
    mupDefineMultFun(parser, "min", least, false);
    mupDefineMultFun(parser, "max", most, false);
    mupDefineNameChars(parser, NAME_CHARACTERS);
    mupAddValIdent(parser, read_number);
    mupSetVarFactory(parser, read_name, evaluation);
    return parser;
}

static bool refuse_syntax(const char *text, Error *error) {
    return FAIL(error, EXIT_BAD_INPUT,
                "'%s' is not a number or an expression; those have names, brackets, + - * / %%, comparisons, "
                "&& || !, and ceil, floor, min and max",
                text);
}

static bool is_function(const char *name, size_t length) {
    static const char *const functions[] = {"ceil", "floor", "min", "max"};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strlen(functions[i]) == length && strncmp(name, functions[i], length) == 0) {
            return true;
        }
    }
    return false;
}

// The text for muparser, or null: its strings, conditionals and lists are kept from it, and an unknown
// function from passing for a name. Its C interface gives a sign no precedence, so -x becomes 0~x, and !x
// becomes 0^x.
static const char *translate(Arena *arena, const char *text) {
    Text out = {.arena = arena};
    int depth = 0;
    bool follows_value = false;
    for (const char *at = text + strspn(text, " "); *at && depth >= 0; at += strspn(at, " ")) {
        size_t word = number_length(at) ? number_length(at) : strspn(at, NAME_CHARACTERS);
        size_t length = word                                  ? word
                        : strchr("<>=!", *at) && at[1] == '=' ? 2
                        : strchr("&|", *at) && at[1] == *at   ? 2
                                                              : 1;
        bool is_call = word && at[word + strspn(at + word, " ")] == '(';
        if (word ? is_call && !is_function(at, word)
                 : !strchr("()+-*/%<>=!&|", *at) && (*at != ',' || !depth)) {
            return NULL;
        }
        if (!follows_value && length == 1 && strchr("+-!", *at)) {
            text_add(&out, "%s", *at == '-' ? "0~ " : *at == '!' ? "0^ " : "");
        } else {
            text_add(&out, "%.*s%s", (int)length, at, is_call ? "" : " ");
        }
        depth += (*at == '(') - (*at == ')');
        follows_value = word || *at == ')';
        at += length;
    }
    return depth == 0 && out.length ? text_string(&out) : NULL;
}

// C reads 2 < N < 8 as (2 < N) < 8, which always holds. The text is well formed.
static bool chains_comparisons(const char *text) {
    enum { ORDER = 1, EQUALITY = 2 };
    uint8_t seen[MAX_EXPRESSION_LENGTH] = {0}; // at each depth, since the last comma, && or ||
    size_t depth = 0;
    for (const char *at = text; *at; at++) {
        unsigned kind = strchr("<>", *at) ? ORDER : strchr("=!", *at) && at[1] == '=' ? EQUALITY : 0;
        if (seen[depth] & kind) {
            return true;
        }
        depth = depth + (*at == '(') - (*at == ')');
        seen[depth] = strchr("(,&|", *at) ? 0 : kind == EQUALITY ? EQUALITY : (uint8_t)(seen[depth] | kind);
    }
    return false;
}

static bool run_parser(Evaluation *evaluation, const char *text, double *value) {
    Evaluation *outer = current; // a name's value may be an expression too
    current = evaluation;
    muParserHandle_t parser = make_parser(evaluation);
    mupSetExpr(parser, text);
    *value = mupEval(parser);
    bool ok = !mupError(parser);
    if (evaluation->kept) {
        evaluation->kept->parser = parser;
    } else {
        mupRelease(parser);
    }
    current = outer;
    return ok;
}

static bool evaluate(Evaluation *evaluation, const char *text, Number *number) {
    Error *error = evaluation->error;
    if (strlen(text) > MAX_EXPRESSION_LENGTH) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the expression %.24s... is longer than the limit of %d letters; name its parts with let",
                    text, MAX_EXPRESSION_LENGTH);
    }
    const char *translated = translate(&evaluation->arena, text);
    if (!translated || !run_parser(evaluation, translated, &number->value)) {
        return refuse_syntax(text, error);
    }
    number->is_rounded = evaluation->is_rounded;
    if (chains_comparisons(text)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s compares a comparison; write A < B && B < C for A < B < C",
                    text);
    }
    return !evaluation->has_failed ||
           (text[strspn(text, NAME_CHARACTERS)] && FAIL_AT(error, "in %s, ", text));
}

bool expression_evaluate(const char *text, const Scope *scope, Number *number, Error *error) {
    Evaluation evaluation = {.scope = scope, .error = error};
    bool ok = evaluate(&evaluation, text, number);
    arena_free(&evaluation.arena);
    if (!ok) {
        return false;
    }
    if (scope && scope->results) {
        LIST_ADD(scope->arena, scope->results, *number);
    }
    return !isnan(number->value) || FAIL(error, EXIT_BAD_INPUT, "%s divides by zero", text);
}

bool expression_parse(const char *text, ParsedExpression *parsed, Error *error) {
    *parsed = (ParsedExpression){0};
    Evaluation evaluation = {.error = error, .kept = parsed};
    bool ok = evaluate(&evaluation, text, &(Number){0});
    parsed->arena = evaluation.arena;
    return ok;
}

void expression_release(ParsedExpression *parsed) {
    if (parsed->parser) {
        mupRelease(parsed->parser);
    }
    arena_free(&parsed->arena);
    *parsed = (ParsedExpression){0};
}

double expression_value(const ParsedExpression *parsed) {
    Evaluation evaluation = {0};
    Evaluation *outer = current;
    current = &evaluation;
    double value = mupEval(parsed->parser);
    current = outer;
    return evaluation.is_rounded ? (double)NAN : value;
}

static bool is_one_number(const char *text) {
    text += *text == '-' || *text == '+';
    return !text[number_length(text)];
}

// The result is written out and read as a literal, so that both are held to their type alike.
static bool evaluate_as(Arena *arena, const char *text, const Scope *scope, ScalarType type, Scalar *value,
                        Error *error) {
    Number number;
    if (!expression_evaluate(text, scope, &number, error)) {
        return false;
    }
    const char *result = scalar_format(arena, scalar_from_double(SCALAR_F64, number.value));
    if (!scalar_is_float(type)) {
        if (number.is_rounded) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s reaches 2^53, from where arithmetic is not exact; write the number itself", text);
        }
        if (number.value != floor(number.value)) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "%s is %s, which is not a whole number; write ceil(%s) or floor(%s)", text, result,
                        text, text);
        }
        result = arena_format(arena, "%.0f", number.value);
    } else if (isinf(number.value)) {
        return FAIL(error, EXIT_BAD_INPUT, "%s does not fit in %s", text, scalar_type_name(type));
    }
    return scalar_parse(result, type, value, error) || FAIL_AT(error, "%s = ", text);
}

bool expression_scalar(const char *text, const Scope *scope, ScalarType type, Scalar *value, Error *error) {
    if (scalar_parse(text, type, value, error)) {
        return true;
    }
    Arena arena = {0};
    bool ok = !is_one_number(text) && evaluate_as(&arena, text, scope, type, value, error);
    arena_free(&arena);
    return ok;
}

bool expression_count(const char *text, const Scope *scope, uint64_t limit, uint64_t *count, Error *error) {
    if (is_one_number(text)) {
        return scalar_parse_count(text, limit, count, error);
    }
    Arena arena = {0};
    Scalar value;
    bool ok = evaluate_as(&arena, text, scope, SCALAR_I64, &value, error) &&
              (scalar_parse_count(scalar_format(&arena, value), limit, count, error) ||
               FAIL_AT(error, "%s = ", text));
    arena_free(&arena);
    return ok;
}

Number number_of_scalar(Scalar value) {
    double number = scalar_to_double(value);
    return (Number){number, fabs(number) >= FIRST_INEXACT};
}

bool expression_mentions(const char *text, const char *name) {
    for (const char *at = text; *at;) {
        at += text_starts_with(at, ":x") && !text_starts_with(at + 1, name) ? 2 : 0; // a range's factor
        size_t length = strspn(at, LETTERS DIGITS);
        if (length == strlen(name) && strncmp(at, name, length) == 0) {
            return true;
        }
        at += length ? length : *at != 0;
    }
    return false;
}

bool expression_is_name(const char *text) {
    Scalar value;
    Error ignored;
    return strspn(text, LETTERS) && !text[strspn(text, LETTERS DIGITS)] && !is_function(text, strlen(text)) &&
           !scalar_parse(text, SCALAR_F64, &value, &ignored) &&
           !scalar_parse(text, SCALAR_BOOL, &value, &ignored);
}
