// The size of an output's ordinary values, on which its default absolute tolerance rests.
#pragma once

#include "model/scalar.h"

// For looking at SAMPLED_ELEMENTS of a buffer's elements, or at all if there are no more.
enum { SAMPLED_ELEMENTS = 1024 };
size_t sampled_index(size_t sample, uint64_t count);

// Errs on the small side: sentinels and masks do not raise it, be they rare or nearly all. 0 without a
// finite value other than zero.
double typical_magnitude(ScalarType type, Bytes values);
