// A workgroup size has three spellings: LocalSize with literals, LocalSizeId with constants, and a constant
// decorated as the built-in WorkgroupSize, which overrides both.
#include "spirv/workgroup.h"

#include "rewrite/edit.h"
#include "spirv/entry_point.h"

#define FIRST_AXIS 3 // the same word in both execution modes and in a composite constant

bool is_workgroup_size(const Module *module, const Instruction *constant) {
    const Note *note =
        is_derived_constant(constant) ? note_find(module, constant, SpvDecorationBuiltIn) : NULL;
    return note && note_value(module, note) == SpvBuiltInWorkgroupSize;
}

static bool gives_size(const Program *program, const Instruction *instruction) {
    if (is_mode_of_entry(program, instruction)) {
        uint32_t mode = instruction->words[2];
        return instruction->count == FIRST_AXIS + 3 &&
               (mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId);
    }
    return is_workgroup_size(&program->module, instruction);
}

static Axis axis_of(const Program *program, const Instruction *giver, uint32_t axis) {
    if (giver->opcode == SpvOpExecutionMode) {
        return (Axis){giver->words[FIRST_AXIS + axis]};
    }
    const Instruction *source = definition_of(&program->module, word_at(giver, FIRST_AXIS + axis));
    Value value = program_value(program, source->result);
    if (giver->opcode == SpvOpSpecConstantOp) {
        Value whole = program_value(program, giver->result);
        value = axis < whole.count ? whole.parts[axis] : (Value){0};
        source = giver;
    }
    return (Axis){value.known ? (uint32_t)MIN_OF(value.bits, UINT32_MAX) : 0, source};
}

void program_workgroup(const Program *program, Axis axes[3]) {
    axes[0] = axes[1] = axes[2] = (Axis){0};
    EACH_BETWEEN (giver, &program->module, 1, module_global_count(&program->module)) {
        for (uint32_t axis = 0; axis < 3 && gives_size(program, giver); axis++) {
            axes[axis] = axis_of(program, giver, axis);
        }
    }
}

// A literal constant may serve other uses too, so an axis gets a new one.
static void patch_literals(Edit *edit, const Program *program, const Instruction *giver,
                           const uint32_t size[3]) {
    uint32_t operands[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        Axis old = axis_of(program, giver, axis);
        operands[axis] = old.source ? old.source->result : size[axis];
        if (old.source && old.source->opcode == SpvOpConstant && old.size != size[axis]) {
            Scalar value = {layout_of(&program->layouts, old.source->type)->number, size[axis]};
            operands[axis] = edit_constant(edit, value);
        }
    }
    edit_replace(edit, giver);
    EMIT(edit, TO_PLACE, giver->opcode, giver->words[1], giver->words[2], operands[0], operands[1],
         operands[2]);
}

static bool set_size(Arena *arena, Arena *scratch, Shader *shader, const uint32_t size[3], Error *error) {
    const Program *program = program_open(scratch, shader, error);
    if (!program) {
        return false;
    }
    const Module *module = &program->module;
    Axis axes[3];
    program_workgroup(program, axes);
    for (int axis = 0; axis < 3; axis++) {
        const Instruction *source = axes[axis].source;
        uint32_t spec_id;
        if (source && spec_id_of(module, source, &spec_id)) {
            Scalar value =
                scalar_from_integer(layout_of(&program->layouts, source->type)->number, size[axis]);
            spec_value_set(arena, &shader->spec, (SpecValue){spec_id, value});
        }
    }
    Edit edit = edit_start(scratch, module);
    EACH_BETWEEN (giver, module, 1, module_global_count(module)) {
        if (gives_size(program, giver) && giver->opcode != SpvOpSpecConstantOp) {
            patch_literals(&edit, program, giver, size);
        }
    }
    return edit_finish(&edit, arena, &shader->code, error);
}

static bool check_size(Arena *scratch, const Shader *shader, const uint32_t size[3], Error *error) {
    const Program *program = program_open(scratch, shader, error);
    if (!program) {
        return false;
    }
    Axis axes[3];
    program_workgroup(program, axes);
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
