#include "spirv/workgroup.h"

#define FIRST_AXIS 3 // the same word in both execution modes and in a composite constant

bool is_workgroup_size(const Module *module, const Instruction *constant) {
    const Decoration *decoration =
        is_derived_constant(constant) ? decoration_find(module, constant, SpvDecorationBuiltIn) : NULL;
    return decoration && decoration_value(module, decoration) == SpvBuiltInWorkgroupSize;
}

bool gives_workgroup_size(const SpirvEntry *entry, const Instruction *instruction) {
    if (is_mode_of_entry(entry, instruction)) {
        uint32_t mode = instruction->words[2];
        return instruction->count == FIRST_AXIS + 3 &&
               (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId);
    }
    return is_workgroup_size(&entry->module, instruction);
}

WorkgroupAxis workgroup_axis(const SpirvEntry *entry, const Instruction *giver, uint32_t axis) {
    if (giver->opcode == SpvOpExecutionMode) {
        return (WorkgroupAxis){giver->words[FIRST_AXIS + axis]};
    }
    const Instruction *source = definition_of(&entry->module, word_at(giver, FIRST_AXIS + axis));
    Value value = entry_value(entry, source->result);
    if (giver->opcode == SpvOpSpecConstantOp) {
        Value whole = entry_value(entry, giver->result);
        value = axis < whole.count ? whole.parts[axis] : (Value){0};
        source = giver;
    }
    return (WorkgroupAxis){value.known ? (uint32_t)MIN_OF(value.bits, UINT32_MAX) : 0, source};
}

void entry_workgroup(const SpirvEntry *entry, WorkgroupAxis axes[3]) {
    axes[0] = axes[1] = axes[2] = (WorkgroupAxis){0};
    EACH_BETWEEN (giver, &entry->module, 1, module_global_count(&entry->module)) {
        for (uint32_t axis = 0; axis < 3 && gives_workgroup_size(entry, giver); axis++) {
            axes[axis] = workgroup_axis(entry, giver, axis);
        }
    }
}
