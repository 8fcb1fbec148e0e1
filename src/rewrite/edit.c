#include "rewrite/edit.h"

#include <string.h>

#include "base/text.h"
#include "spirv/read.h"

#define MAX_INSTRUCTION_WORDS 65535
#define MAX_NAME_LENGTH 1024

typedef struct Replacement {
    bool made;
    size_t start, end; // in added[TO_PLACE]
} Replacement;

Edit edit_start(Arena *arena, const Module *module) {
    return (Edit){arena, module, module->bound,
                  .replacements = ARENA_NEW(arena, Replacement, module->count + 1)};
}

static void close_replacement(Edit *edit) {
    if (edit->open) {
        edit->open->end = edit->added[TO_PLACE].count;
    }
}

void edit_replace(Edit *edit, const Instruction *instruction) {
    close_replacement(edit);
    edit->open = &edit->replacements[instruction->index];
    *edit->open = (Replacement){.made = true, .start = edit->added[TO_PLACE].count};
}

static void drop(Edit *edit, uint32_t index) {
    edit->replacements[index] = (Replacement){.made = true};
}

void edit_remove(Edit *edit, const Instruction *instruction) {
    drop(edit, instruction->index);
    EACH_DECORATION (decoration, edit->module, instruction) {
        drop(edit, decoration->source);
    }
}

void edit_extend(Edit *edit, Destination to, const uint32_t *operands, size_t count) {
    Words *words = &edit->added[to];
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(edit->arena, words, operands[i]);
    }
    uint32_t *opening = &words->items[edit->last[to]];
    size_t length = words->count - edit->last[to];
    *opening = OPENING(*opening & SpvOpCodeMask, length);
    edit->overflowed |= length > MAX_INSTRUCTION_WORDS;
}

uint32_t *edit_add(Edit *edit, Destination to, uint32_t opcode, const uint32_t *operands, size_t count) {
    edit->last[to] = edit->added[to].count;
    LIST_ADD(edit->arena, &edit->added[to], opcode);
    edit_extend(edit, to, operands, count);
    return &edit->added[to].items[edit->last[to]];
}

uint32_t *edit_copy(Edit *edit, Destination to, const Instruction *instruction) {
    return edit_add(edit, to, instruction->opcode, instruction->words + 1, instruction->count - 1);
}

uint32_t edit_compute(Edit *edit, Destination to, uint32_t opcode, uint32_t type, const uint32_t *operands,
                      size_t count) {
    uint32_t result = edit_new_id(edit);
    EMIT(edit, to, opcode, type, result);
    edit_extend(edit, to, operands, count);
    return result;
}

uint32_t edit_splat(Edit *edit, Destination to, uint32_t value, uint32_t vector_type, uint32_t length) {
    uint32_t vector = edit_compute(edit, to, SpvOpCompositeConstruct, vector_type, NULL, 0);
    for (uint32_t i = 0; i < length; i++) {
        edit_extend(edit, to, &value, 1);
    }
    return vector;
}

static void extend_with_string(Edit *edit, Destination to, const char *text) {
    size_t count = strlen(text) / sizeof(uint32_t) + 1;
    uint32_t *words = ARENA_NEW(edit->arena, uint32_t, count);
    memcpy(words, text, strlen(text) + 1);
    edit_extend(edit, to, words, count);
}

void edit_name(Edit *edit, uint32_t target, uint32_t member, const char *name) {
    if (!name || strlen(name) >= MAX_NAME_LENGTH) {
        return;
    }
    if (member == DECORATION_WHOLE) {
        EMIT(edit, TO_NAMES, SpvOpName, target);
    } else {
        EMIT(edit, TO_NAMES, SpvOpMemberName, target, member);
    }
    extend_with_string(edit, TO_NAMES, name);
}

// A module may declare such a type only once, so its own is moved to the front, where all additions can use
// it.
static uint32_t unique_type(Edit *edit, uint32_t opcode, const uint32_t *operands, size_t count) {
    EACH_GLOBAL (type, edit->module) {
        if (type->opcode == opcode && type->count == count + 2 &&
            memcmp(type->words + 2, operands, count * sizeof *operands) == 0) {
            drop(edit, type->index);
            edit_copy(edit, TO_FIRST_GLOBALS, type);
            return type->result;
        }
    }
    uint32_t result = edit_new_id(edit);
    EMIT(edit, TO_FIRST_GLOBALS, opcode, result);
    edit_extend(edit, TO_FIRST_GLOBALS, operands, count);
    return result;
}

uint32_t edit_scalar_type(Edit *edit, ScalarType type) {
    if (!edit->scalar_types[type]) {
        uint32_t operands[] = {8 * (uint32_t)scalar_size(type), scalar_is_signed(type)};
        edit->scalar_types[type] = type == SCALAR_BOOL     ? unique_type(edit, SpvOpTypeBool, operands, 0)
                                   : scalar_is_float(type) ? unique_type(edit, SpvOpTypeFloat, operands, 1)
                                                           : unique_type(edit, SpvOpTypeInt, operands, 2);
    }
    return edit->scalar_types[type];
}

uint32_t edit_vector_type(Edit *edit, ScalarType type, uint32_t count) {
    if (!edit->vector_types[type][count]) {
        uint32_t component = edit_scalar_type(edit, type);
        edit->vector_types[type][count] = unique_type(edit, SpvOpTypeVector, OPERANDS(component, count));
    }
    return edit->vector_types[type][count];
}

static void declare(Edit *edit, Destination to, uint32_t type, uint32_t result, Scalar value, bool is_spec) {
    if (value.type == SCALAR_BOOL) {
        uint32_t literal = value.bits ? SpvOpConstantTrue : SpvOpConstantFalse;
        uint32_t spec = value.bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
        EMIT(edit, to, is_spec ? spec : literal, type, result);
        return;
    }
    uint64_t bits = (uint64_t)scalar_to_integer(value); // a narrow signed literal is sign-extended
    uint32_t operands[] = {type, result, (uint32_t)bits, (uint32_t)(bits >> 32)};
    edit_add(edit, to, is_spec ? SpvOpSpecConstant : SpvOpConstant, operands,
             scalar_size(value.type) == 8 ? 4 : 3);
}

uint32_t edit_constant(Edit *edit, Scalar value) {
    uint32_t result = edit_new_id(edit);
    declare(edit, TO_FIRST_GLOBALS, edit_scalar_type(edit, value.type), result, value, false);
    return result;
}

uint32_t edit_spec_constant(Edit *edit, uint32_t spec_id, Scalar value) {
    uint32_t result = edit_new_id(edit);
    declare(edit, TO_FIRST_GLOBALS, edit_scalar_type(edit, value.type), result, value, true);
    EMIT(edit, TO_DECORATIONS, SpvOpDecorate, result, SpvDecorationSpecId, spec_id);
    return result;
}

void edit_make_literal(Edit *edit, const Instruction *constant, uint64_t bits) {
    Scalar value = {SCALAR_U32, bits}; // also right for the narrow floats of other encodings
    scalar_type_of(edit->module, constant->type, &value.type);
    value.bits = value.type == SCALAR_BOOL ? bits != 0 : bits;
    const Decoration *spec_id = decoration_find(edit->module, constant, SpvDecorationSpecId);
    if (spec_id) {
        drop(edit, spec_id->source);
    }
    edit_replace(edit, constant);
    declare(edit, TO_PLACE, constant->type, constant->result, value, false);
}

void edit_store_for_copy(Edit *edit, const Instruction *copy, uint32_t value) {
    uint32_t with_operand = SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask;
    uint32_t of_target = 1 + (uint32_t)__builtin_popcount(word_at(copy, 3) & with_operand);
    EMIT(edit, TO_PLACE, SpvOpStore, copy->words[1], value);
    edit_extend(edit, TO_PLACE, copy->words + 3, MIN_OF(of_target, copy->count - 3));
}

void edit_note_feature(Edit *edit, const char *feature) {
    if (!text_list_has(&edit->features, feature)) {
        LIST_ADD(edit->arena, &edit->features, feature);
    }
}

bool edit_require(Edit *edit, SpvCapability capability, const char *feature) {
    bool present = text_list_has(&edit->features, feature) || module_declares(edit->module, capability);
    if (!present) {
        EMIT(edit, TO_CAPABILITIES, SpvOpCapability, (uint32_t)capability);
        edit_note_feature(edit, feature);
    }
    return !present;
}

void edit_add_extension(Edit *edit, const char *name) {
    edit_add(edit, TO_EXTENSIONS, SpvOpExtension, NULL, 0);
    extend_with_string(edit, TO_EXTENSIONS, name);
}

uint32_t edit_glsl_set(Edit *edit) {
    static const char name[] = "GLSL.std.450";
    if (edit->glsl_set) {
        return edit->glsl_set;
    }
    EACH_HEADING (import, edit->module) {
        if (import->opcode == SpvOpExtInstImport && text_equal(string_at(import, 2), name)) {
            return edit->glsl_set = import->result;
        }
    }
    edit->glsl_set = edit_new_id(edit);
    EMIT(edit, TO_IMPORTS, SpvOpExtInstImport, edit->glsl_set);
    extend_with_string(edit, TO_IMPORTS, name);
    return edit->glsl_set;
}

static size_t most_words(const Edit *edit) {
    size_t count = edit->module->code.count;
    for (Destination to = 0; to < TO_COUNT; to++) {
        count += edit->added[to].count;
    }
    return count;
}

bool edit_is_too_large(const Edit *edit) {
    return edit->overflowed || edit->bound > SPIRV_MAX_ID_BOUND ||
           most_words(edit) > SPIRV_MAX_BYTES / sizeof(uint32_t);
}

static uint32_t *append(uint32_t *end, const uint32_t *words, size_t first, size_t last) {
    if (last > first) {
        memcpy(end, words + first, (last - first) * sizeof *words);
    }
    return end + (last - first);
}

static uint32_t end_of_imports(const Module *module) {
    uint32_t end = module->starts[SECTION_PREAMBLE];
    while (module->instructions[end].opcode == SpvOpExtension ||
           module->instructions[end].opcode == SpvOpExtInstImport) {
        end++;
    }
    return end;
}

// An OpLine just before the first function belongs to that function.
static uint32_t end_of_globals(const Module *module) {
    uint32_t end = module->starts[SECTION_FUNCTIONS];
    while (end > module->starts[SECTION_GLOBALS] && module->instructions[end - 1].opcode == SpvOpLine) {
        end--;
    }
    return end;
}

bool edit_finish(Edit *edit, Arena *arena, ShaderCode *code, Error *error) {
    const Module *module = edit->module;
    const uint32_t goes_before[TO_PLACE] = {
        [TO_CAPABILITIES] = module->starts[SECTION_PREAMBLE],
        [TO_EXTENSIONS] = module->starts[SECTION_PREAMBLE],
        [TO_IMPORTS] = end_of_imports(module),
        [TO_NAMES] = module->starts[SECTION_PROCESSES],
        [TO_DECORATIONS] = module->starts[SECTION_GLOBALS],
        [TO_FIRST_GLOBALS] = module->starts[SECTION_GLOBALS],
        [TO_LAST_GLOBALS] = end_of_globals(module),
        [TO_LAST_FUNCTIONS] = module->count,
    };
    if (edit_is_too_large(edit)) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the rewritten module would pass a limit (%s, %u ids, %d words an instruction); move "
                    "fewer values",
                    text_size(edit->arena, SPIRV_MAX_BYTES), SPIRV_MAX_ID_BOUND, MAX_INSTRUCTION_WORDS);
    }
    close_replacement(edit);
    uint32_t *words = ARENA_NEW(arena, uint32_t, most_words(edit));
    uint32_t *end = append(words, module->code.words, 0, SPIRV_HEADER_WORDS);
    words[3] = edit->bound;
    Destination next = 0;
    for (uint32_t index = 1; index <= module->count; index++) {
        for (; next < TO_PLACE && goes_before[next] == index; next++) {
            end = append(end, edit->added[next].items, 0, edit->added[next].count);
        }
        const Replacement *replacement = &edit->replacements[index];
        const Instruction *original = &module->instructions[index];
        end = replacement->made
                  ? append(end, edit->added[TO_PLACE].items, replacement->start, replacement->end)
                  : append(end, original->words, 0, original->count);
    }
    *code = (ShaderCode){words, (size_t)(end - words)};
    return true;
}
