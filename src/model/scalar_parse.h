// Typed numbers from text. A value that does not fit its type is refused, never wrapped or cut. Errors name
// the text; the caller adds the place.
#pragma once

#include "model/scalar.h"

enum { MAX_SERIES_VALUES = 1024 };

typedef LIST(Scalar) ScalarList;

// An integer is decimal or 0x hex, and may end in K or M (powers of 1024) or in GLSL's u. A float is decimal,
// inf or nan, and may end in GLSL's f. A bool is true, false, 1 or 0.
bool scalar_parse(const char *text, ScalarType type, Scalar *value, Error *error);

// A block holds GLSL's bool as a 32-bit integer. For such a type, spells each true or false of a list as 1 or
// 0.
const char *scalar_bools_as_numbers(Arena *arena, const char *list, ScalarType type);

// An integer from 1 to `limit`.
bool scalar_parse_count(const char *text, uint64_t limit, uint64_t *count, Error *error);

// Values and inclusive ranges between commas: "1,2,4", "0..25", "0..100:10", "32..1024:x2". A value that
// comes again is left out.
bool scalar_parse_series(Arena *arena, const char *text, ScalarType type, ScalarList *values, Error *error);

bool scalar_list_has(const ScalarList *values, Scalar value);

// "X[,Y,Z]", each at least 1; an axis that is left out is 1.
bool scalar_parse_axes(Arena *arena, const char *text, uint64_t limit, uint64_t axes[3], Error *error);
