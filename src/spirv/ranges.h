// What a compiler can know of the integers in a module's functions, once its constants have values. Whatever
// a loop or another function may change is unknown.
#pragma once

#include "spirv/module.h"

typedef struct {
    bool known;
    int64_t low, high; // all integers are read as signed
} IntegerRange;

// By an instruction's index.
const IntegerRange *integer_ranges(Arena *arena, const Module *module, const SpecValues *spec);

// Read as signed; 0 unless the value is a scalar.
int64_t largest_of_type(const Module *module, const Instruction *value);

// Of the operand at that word.
static inline IntegerRange range_at(const Module *module, const IntegerRange *ranges, const Instruction *user,
                                    uint32_t position) {
    return ranges[definition_of(module, word_at(user, position))->index];
}
