// What each constant is used for, directly or through the constants derived from it.
#pragma once

#include "spirv/entry_point.h"

// The weightiest use that a constant reaches.
typedef struct {
    enum { USE_NONE, USE_VALUE, USE_UNKNOWN, USE_CONSTANT, USE_WORKGROUP_SIZE } weight;
    const Instruction *user;
    uint32_t position;
} Use;

static inline void raise_use(Use *use, Use candidate) {
    if (candidate.weight > use->weight) {
        *use = candidate;
    }
}

// One for each instruction before the functions, by its index. The parts of a composite are followed one by
// one, so the use of `uvec2(A, B).x` is none of B's.
const Use *find_uses(Arena *arena, const SpirvEntry *entry);
