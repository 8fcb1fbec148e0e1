// Names and decorations, chained to the instructions that they speak of.
#include "spirv/module.h"

#define MAX_DECORATIONS_OF_GROUP 64

static void add_decoration(Arena *arena, Module *module, uint32_t target_id, Decoration decoration) {
    Instruction *target = &module->instructions[definition_of(module, target_id)->index];
    if (target->index) {
        decoration.next = target->first_decoration;
        target->first_decoration = (uint32_t)module->decorations.count;
        LIST_ADD(arena, &module->decorations, decoration);
    }
}

static bool apply_group(Arena *arena, Module *module, const Instruction *use, Error *error) {
    Decoration decorations[MAX_DECORATIONS_OF_GROUP];
    size_t count = 0;
    EACH_DECORATION (decoration, module, definition_of(module, use->words[1])) {
        if (count == MAX_DECORATIONS_OF_GROUP) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the decoration group at byte %zu has more than %d decorations",
                        byte_offset_of(module, use), MAX_DECORATIONS_OF_GROUP);
        }
        decorations[count++] = *decoration;
    }
    bool of_members = use->opcode == SpvOpGroupMemberDecorate;
    for (uint32_t i = 2; i < use->count; i += of_members ? 2 : 1) {
        for (size_t n = 0; n < count; n++) {
            decorations[n].member = of_members ? word_at(use, i + 1) : DECORATION_WHOLE;
            if (decorations[n].kind != DECORATION_NAME) {
                add_decoration(arena, module, use->words[i], decorations[n]);
            }
        }
    }
    return true;
}

bool module_collect_decorations(Arena *arena, Module *module, Error *error) {
    LIST_ADD(arena, &module->decorations, (Decoration){0});
    EACH_BETWEEN (source, module, module->starts[SECTION_NAMES], module->starts[SECTION_GLOBALS]) {
        uint32_t opcode = source->opcode;
        if (opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate) {
            if (!apply_group(arena, module, source, error)) {
                return false;
            }
        } else if (source->count > 2 && source->roles[1] == ROLE_NAMED) {
            bool of_member = opcode == SpvOpMemberName || opcode == SpvOpMemberDecorate ||
                             opcode == SpvOpMemberDecorateString;
            Decoration decoration = {.member = of_member ? source->words[2] : DECORATION_WHOLE,
                                     .source = source->index,
                                     .start = of_member ? 3 : 2};
            bool is_name = opcode == SpvOpName || opcode == SpvOpMemberName;
            decoration.kind =
                is_name ? DECORATION_NAME : MIN_OF(source->words[decoration.start], DECORATION_NAME - 1);
            add_decoration(arena, module, source->words[1], decoration);
        }
    }
    return true;
}

const Decoration *decoration_find(const Module *module, const Instruction *target, uint32_t kind) {
    const Decoration *earliest = NULL; // a chain starts with the latest
    EACH_DECORATION (decoration, module, target) {
        if (decoration->kind == kind && decoration->member == DECORATION_WHOLE) {
            earliest = decoration;
        }
    }
    return earliest;
}

uint32_t decoration_value(const Module *module, const Decoration *decoration) {
    return decoration ? word_at(&module->instructions[decoration->source], decoration->start + 1) : 0;
}

const char *decoration_text(const Module *module, const Decoration *decoration) {
    const char *text =
        decoration ? string_at(&module->instructions[decoration->source], decoration->start) : "";
    return *text ? text : NULL;
}

const char *name_of(const Module *module, const Instruction *target) {
    return decoration_text(module, decoration_find(module, target, DECORATION_NAME));
}

bool spec_id_of(const Module *module, const Instruction *constant, uint32_t *spec_id) {
    const Decoration *decoration =
        is_scalar_spec_constant(constant) ? decoration_find(module, constant, SpvDecorationSpecId) : NULL;
    *spec_id = decoration_value(module, decoration);
    return decoration != NULL;
}
