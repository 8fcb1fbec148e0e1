// A workgroup size has three spellings: LocalSize with literals, LocalSizeId with constants, and a constant
// decorated as the built-in WorkgroupSize, which overrides both.
#pragma once

#include "spirv/entry_point.h"

typedef struct {
    uint32_t size;             // 0 when it cannot be evaluated
    const Instruction *source; // the constant that gives it; null for a literal
} WorkgroupAxis;

void entry_workgroup(const SpirvEntry *entry, WorkgroupAxis axes[3]);

// Whether it is the constant that is decorated as the built-in WorkgroupSize.
bool is_workgroup_size(const Module *module, const Instruction *constant);

// Whether it is one of the three spellings, for this entry point.
bool gives_workgroup_size(const SpirvEntry *entry, const Instruction *instruction);
WorkgroupAxis workgroup_axis(const SpirvEntry *entry, const Instruction *giver, uint32_t axis);
