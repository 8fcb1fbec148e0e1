#include "rewrite/workgroup_size.h"

#include "rewrite/edit.h"
#include "spirv/workgroup.h"

// A literal constant may serve other uses too, so an axis gets a new one.
static void patch_literals(Edit *edit, const SpirvEntry *entry, const Instruction *giver,
                           const uint32_t size[3]) {
    uint32_t operands[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        WorkgroupAxis old = workgroup_axis(entry, giver, axis);
        operands[axis] = old.source ? old.source->result : size[axis];
        if (old.source && old.source->opcode == SpvOpConstant && old.size != size[axis]) {
            Scalar value = {layout_of(&entry->layouts, old.source->type)->number, size[axis]};
            operands[axis] = edit_constant(edit, value);
        }
    }
    edit_replace(edit, giver);
    EMIT(edit, TO_PLACE, giver->opcode, giver->words[1], giver->words[2], operands[0], operands[1],
         operands[2]);
}

static bool set_size(Arena *arena, Arena *scratch, Shader *shader, const uint32_t size[3], Error *error) {
    const SpirvEntry *entry = entry_open(scratch, shader, error);
    if (!entry) {
        return false;
    }
    const Module *module = &entry->module;
    WorkgroupAxis axes[3];
    entry_workgroup(entry, axes);
    for (int axis = 0; axis < 3; axis++) {
        const Instruction *source = axes[axis].source;
        uint32_t spec_id;
        if (source && spec_id_of(module, source, &spec_id)) {
            Scalar value = scalar_from_integer(layout_of(&entry->layouts, source->type)->number, size[axis]);
            spec_value_set(arena, &shader->spec, (SpecValue){spec_id, value});
        }
    }
    Edit edit = edit_start(scratch, module);
    EACH_BETWEEN (giver, module, 1, module_global_count(module)) {
        if (gives_workgroup_size(entry, giver) && giver->opcode != SpvOpSpecConstantOp) {
            patch_literals(&edit, entry, giver, size);
        }
    }
    return edit_finish(&edit, arena, &shader->code, error);
}

static bool check_size(Arena *scratch, const Shader *shader, const uint32_t size[3], Error *error) {
    const SpirvEntry *entry = entry_open(scratch, shader, error);
    if (!entry) {
        return false;
    }
    WorkgroupAxis axes[3];
    entry_workgroup(entry, axes);
    for (int axis = 0; axis < 3; axis++) {
        if (axes[axis].size != size[axis]) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "the workgroup size in %c follows from constants and is %u, not %u; set them with --spec",
                "xyz"[axis], axes[axis].size, size[axis]);
        }
    }
    return true;
}

bool spirv_set_workgroup_size(Arena *arena, Shader *shader, const uint32_t size[3], Error *error) {
    const uint32_t wanted[3] = {MAX_OF(size[0], 1), MAX_OF(size[1], 1), MAX_OF(size[2], 1)};
    Arena scratch = {0};
    Shader changed = *shader;
    bool set =
        set_size(arena, &scratch, &changed, wanted, error) && check_size(&scratch, &changed, wanted, error);
    if (set) {
        *shader = changed;
    }
    arena_free(&scratch);
    return set;
}
