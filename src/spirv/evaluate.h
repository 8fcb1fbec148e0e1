// The values of a module's constants after specialization.
#pragma once

#include "spirv/module.h"

// A scalar has its bits; a composite has parts. One with no parts is all zero.
typedef struct Value {
    bool known; // false for an undefined result, such as a division by zero, and for what drivers may round
    uint64_t bits;
    uint32_t count;
    const struct Value *parts;
} Value;

// Indexed by instruction, for those before the functions. Constants that `spec` does not list have their
// defaults.
const Value *evaluate_constants(Arena *arena, const Module *module, const SpecValues *spec);

// Of integers or booleans; unknown for any other opcode. `width` is that of `a`, and the caller cuts the
// result to its own.
Value evaluate_operator(uint32_t opcode, uint64_t a, uint64_t b, uint32_t width);

// The literal of an OpConstant or an OpSpecConstant, or of their True and False forms.
uint64_t literal_bits(const Module *module, const Instruction *constant);
