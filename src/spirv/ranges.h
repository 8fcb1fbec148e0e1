// Roughly what a compiler knows of the integers in a module's functions, once its constants have values.
// What a loop adds in later turns is left out, so a counter has the values that it starts from.
#pragma once

#include "spirv/module.h"

typedef struct {
    enum { RANGE_UNSEEN, RANGE_UNKNOWN, RANGE_KNOWN } state;
    int64_t low, high; // both 0 unless it is known; all integers are read as signed
} IntegerRange;

// By an instruction's index.
const IntegerRange *integer_ranges(Arena *arena, const Module *module, const SpecValues *spec);
