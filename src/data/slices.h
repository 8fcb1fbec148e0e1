// Work on a large array, shared among the cores. The cuts depend on its length alone, so that no result
// depends on the host.
#pragma once

#include <stddef.h>

enum { SLICE_LENGTH = 1 << 18 };

typedef struct {
    size_t first, count; // of its elements
} Slice;

// Calls `work` for each slice, in any order and at once.
void for_each_slice(size_t elements, void (*work)(void *context, Slice slice), void *context);
