// Sorting an output whose order is arbitrary. qsort would take minutes over a large one, and a second copy of
// it.
#pragma once

#include "model/scalar.h"

// By value, in place and in linear time. NaNs come last.
void sort_elements(ScalarType type, void *elements, size_t count);

// Whether two arrays hold the same bits in some order, by a 64-bit digest: far faster than sorting them.
bool same_elements(ScalarType type, const void *a, const void *b, size_t count);
