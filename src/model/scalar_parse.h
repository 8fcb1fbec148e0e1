// Typed numbers from text. A value that does not fit its type is refused, never wrapped or cut. Errors name
// the text; the caller adds the place.
#pragma once

#include "model/scalar.h"

// An integer is decimal or 0x hex, and may end in K or M (powers of 1024) or in GLSL's u. A float is decimal,
// inf or nan, and may end in GLSL's f. A bool is true, false, 1 or 0.
bool scalar_parse(const char *text, ScalarType type, Scalar *value, Error *error);

// An integer from 1 to `limit`.
bool scalar_parse_count(const char *text, uint64_t limit, uint64_t *count, Error *error);
