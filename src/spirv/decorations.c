// Names and decorations, chained to the instructions that they speak of.
#include "spirv/module.h"

#define MAX_NOTES_OF_GROUP 64

static void add_note(Arena *arena, Module *module, uint32_t target_id, Note note) {
    Instruction *target = &module->instructions[definition_of(module, target_id)->index];
    if (target->index) {
        note.next = target->first_note;
        target->first_note = (uint32_t)module->notes.count;
        LIST_ADD(arena, &module->notes, note);
    }
}

static bool apply_group(Arena *arena, Module *module, const Instruction *use, Error *error) {
    Note notes[MAX_NOTES_OF_GROUP];
    size_t count = 0;
    EACH_NOTE (note, module, definition_of(module, use->words[1])) {
        if (count == MAX_NOTES_OF_GROUP) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the decoration group at byte %zu has more than %d decorations",
                        byte_offset_of(module, use), MAX_NOTES_OF_GROUP);
        }
        notes[count++] = *note;
    }
    bool of_members = use->opcode == SpvOpGroupMemberDecorate;
    for (uint32_t i = 2; i < use->count; i += of_members ? 2 : 1) {
        for (size_t n = 0; n < count; n++) {
            notes[n].member = of_members ? word_at(use, i + 1) : NOTE_WHOLE;
            if (notes[n].kind != NOTE_NAME) {
                add_note(arena, module, use->words[i], notes[n]);
            }
        }
    }
    return true;
}

bool module_collect_notes(Arena *arena, Module *module, Error *error) {
    LIST_ADD(arena, &module->notes, (Note){0});
    EACH_BETWEEN (source, module, module->starts[SECTION_NAMES], module->starts[SECTION_GLOBALS]) {
        uint32_t opcode = source->opcode;
        if (opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate) {
            if (!apply_group(arena, module, source, error)) {
                return false;
            }
        } else if (source->count > 2 && source->roles[1] == ROLE_NAMED) {
            bool of_member = opcode == SpvOpMemberName || opcode == SpvOpMemberDecorate ||
                             opcode == SpvOpMemberDecorateString;
            Note note = {.member = of_member ? source->words[2] : NOTE_WHOLE,
                         .source = source->index,
                         .start = of_member ? 3 : 2};
            bool is_name = opcode == SpvOpName || opcode == SpvOpMemberName;
            note.kind = is_name ? NOTE_NAME : MIN_OF(source->words[note.start], NOTE_NAME - 1);
            add_note(arena, module, source->words[1], note);
        }
    }
    return true;
}

const Note *note_find(const Module *module, const Instruction *target, uint32_t kind) {
    const Note *earliest = NULL; // a chain starts with the latest
    EACH_NOTE (note, module, target) {
        if (note->kind == kind && note->member == NOTE_WHOLE) {
            earliest = note;
        }
    }
    return earliest;
}

uint32_t note_value(const Module *module, const Note *note) {
    return note ? word_at(&module->instructions[note->source], note->start + 1) : 0;
}

const char *note_text(const Module *module, const Note *note) {
    const char *text = note ? string_at(&module->instructions[note->source], note->start) : "";
    return *text ? text : NULL;
}

const char *name_of(const Module *module, const Instruction *target) {
    return note_text(module, note_find(module, target, NOTE_NAME));
}

bool spec_id_of(const Module *module, const Instruction *constant, uint32_t *spec_id) {
    const Note *note =
        is_scalar_spec_constant(constant) ? note_find(module, constant, SpvDecorationSpecId) : NULL;
    *spec_id = note_value(module, note);
    return note != NULL;
}
