// Several numbers or expressions in one text.
#pragma once

#include "model/expression.h"

enum { MAX_SERIES_VALUES = 1024 };

typedef LIST(Scalar) ScalarList;

// Values and inclusive ranges between commas: "1,2,4", "0..25", "0..100:10", "32..1024:x2". A value that
// comes again is left out.
bool series_parse(Arena *arena, const char *text, const Scope *scope, ScalarType type, ScalarList *values,
                  Error *error);

// "X[,Y,Z]", each at least 1; an axis that is left out is 1.
bool series_parse_axes(Arena *arena, const char *text, const Scope *scope, uint64_t limit, uint64_t axes[3],
                       Error *error);

// A block holds GLSL's bool as a 32-bit integer. For such a type, spells each true or false of a list as 1 or
// 0.
const char *scalar_bools_as_numbers(Arena *arena, const char *list, ScalarType type);

bool scalar_list_has(const ScalarList *values, Scalar value);
