// Arithmetic wherever a number stands: + - * / %, comparisons, && || !, and ceil, floor, min and max. Errors
// name the text; the caller adds the place. Safe on any text.
#pragma once

#include "model/scalar_parse.h"

enum { MAX_EXPRESSION_LENGTH = 1024 };

typedef struct {
    double value;
    bool is_rounded; // it, or a step on the way, reached 2^53, from where a double skips integers
} Number;

typedef LIST(Number) ExpressionResults;

// What gives names their values. A null scope knows none.
typedef struct {
    bool (*find)(void *context, const char *name, Number *number, Error *error);
    void *context;
    Arena *arena;
    ExpressionResults *results; // when set, gets the value of each expression that is no plain literal
} Scope;

// These two read a literal exactly as scalar_parse and scalar_parse_count do. A fraction is no integer.
bool expression_scalar(const char *text, const Scope *scope, ScalarType type, Scalar *value, Error *error);
bool expression_count(const char *text, const Scope *scope, uint64_t limit, uint64_t *count, Error *error);

// With no type. The result is never NaN.
bool expression_evaluate(const char *text, const Scope *scope, Number *number, Error *error);

typedef struct {
    const char *name;
    double *value; // the caller's to set
} ExpressionInput;

// Parsed once, for many values of its names.
typedef struct {
    LIST(ExpressionInput) inputs;
    void *parser;
    Arena arena;
} ParsedExpression;

// It must be released even after a failure.
bool expression_parse(const char *text, ParsedExpression *parsed, Error *error);
void expression_release(ParsedExpression *parsed);

// NaN where it divides by zero, or a step reaches 2^53.
double expression_value(const ParsedExpression *parsed);

Number number_of_scalar(Scalar value);

// Whether the name stands in the text as a word. The text may be a whole argument, such as f32:N:random.
bool expression_mentions(const char *text, const char *name);

// Whether an expression would take it for a name, and not for a literal or a function.
bool expression_is_name(const char *text);
