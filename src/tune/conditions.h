// The conditions of --where as rules of a grid: parsed once, and knowing which axes they read.
#pragma once

#include "case/space.h"
#include "tune/grid.h"

// One variant in one shape, as its conditions see it.
typedef struct {
    CaseNames names;         // with values for which every name can be worked out
    const SpaceAxes *axes;   // one for each of those values
    const size_t *grid_axes; // where each of them is in the grid
    size_t variant;          // its value on the grid's first axis, if the case has several
} ConditionScope;

// `Conditions conditions = {arena, grid}` is empty.
typedef struct {
    Arena *arena;
    Grid *grid;
    LIST(const OptionValue *) sources; // of each rule of the grid; null for one that is none of these
    LIST(ParsedExpression *) parsed;
} Conditions;

// A rule for each of its parts between &&. A point at which one divides by zero does not meet it.
bool conditions_add(Conditions *conditions, const ConditionScope *scope, const OptionValue *condition,
                    Error *error);

// Holds an axis at its first value in a variant that lacks its key.
void conditions_pin(Conditions *conditions, size_t variant, size_t axis);

void conditions_release(Conditions *conditions);
