// A buffer's members as people and fills name them: a vector is one.
#pragma once

#include "spirv/binding.h"

typedef struct {
    const char *path; // "blocks[].d"
    ScalarType type;
    uint64_t offset; // of its first number
    uint32_t components;
} WholeMember;

typedef LIST(WholeMember) WholeMembers;

// Of all blocks on the binding, each once.
WholeMembers whole_members(Arena *arena, const Binding *buffer);
