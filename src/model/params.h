// Named values: an experiment's parameters, and a driver's statistics.
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name;
    const char *text; // null when the value is a number
    double number;
} Param;

typedef LIST(Param) Params;

#define PARAM_CASE "case"     // the first of an experiment, in a run of several cases
#define PARAM_TARGET "target" // the last of an experiment that was only compiled

// Neither copies its strings.
void params_add_number(Arena *arena, Params *params, const char *name, double number);
// As a number where that loses nothing, so that a plot can put it on an axis.
void params_add_typed(Arena *arena, Params *params, const char *name, const char *text);

// Adds the number, with a copy of its name, or raises the one that is there.
void params_keep_largest(Arena *arena, Params *params, const char *name, double number);

// With its strings.
Params params_copy(Arena *arena, const Params *params);

const Param *params_find(const Params *params, const char *name); // null when absent
double params_number(const Params *params, const char *name);     // 0 when absent or text
const char *params_text(const Params *params, const char *name);  // "" when absent or a number

// Whether `params` has every value of `wanted`.
bool params_match(const Params *params, const Params *wanted);
bool params_equal(const Params *a, const Params *b); // in any order

const char *param_format_value(Arena *arena, const Param *param);

// "depth=64,mix=random"
const char *params_format(Arena *arena, const Params *params);

// A list without an arena, valid in the enclosing block: PARAMS({"depth", .number = 64}, {"mix", .text =
// "random"}).
#define PARAMS(...) \
    ((Params){.items = (Param[]){__VA_ARGS__}, .count = sizeof((Param[]){__VA_ARGS__}) / sizeof(Param)})
