// Writing a changed copy of a module. The original stays readable throughout.
#pragma once

#include "spirv/module.h"

typedef LIST(uint32_t) Words;

// Where new instructions go.
typedef enum {
    TO_CAPABILITIES,
    TO_EXTENSIONS,
    TO_IMPORTS,
    TO_NAMES,
    TO_DECORATIONS,
    TO_FIRST_GLOBALS, // before all of the original's: for types and constants that depend on none of them
    TO_LAST_GLOBALS,
    TO_LAST_FUNCTIONS,
    TO_PLACE, // of the instruction that edit_replace took last
    TO_COUNT,
} Destination;

typedef struct {
    Arena *arena;
    const Module *module;
    uint32_t bound;
    Words added[TO_COUNT];
    size_t last[TO_COUNT]; // where the newest instruction starts
    bool overflowed;
    StringList features;              // of a device, which the changed module needs and the original did not
    struct Replacement *replacements; // by index
    struct Replacement *open;
    uint32_t glsl_set;
    uint32_t scalar_types[SCALAR_TYPE_COUNT];
    uint32_t vector_types[SCALAR_TYPE_COUNT][5];
} Edit;

Edit edit_start(Arena *arena, const Module *module);

// The code is in `arena`. Fails when it is past the reader's limits.
bool edit_finish(Edit *edit, Arena *arena, ShaderCode *code, Error *error);

// Whether edit_finish will fail, so that a pass can stop early.
bool edit_is_too_large(const Edit *edit);

static inline uint32_t edit_new_id(Edit *edit) {
    return edit->bound++;
}

// Removes the instruction. What goes TO_PLACE until the next call stands in its place.
void edit_replace(Edit *edit, const Instruction *instruction);

// Also removes its names and decorations.
void edit_remove(Edit *edit, const Instruction *instruction);

// Returns the new instruction's words, which may be changed until the next addition.
uint32_t *edit_add(Edit *edit, Destination to, uint32_t opcode, const uint32_t *operands, size_t count);
uint32_t *edit_copy(Edit *edit, Destination to, const Instruction *instruction);

// More operands for the instruction that was added there last.
void edit_extend(Edit *edit, Destination to, const uint32_t *operands, size_t count);

#define OPERANDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)
#define EMIT(edit, to, opcode, ...) edit_add(edit, to, opcode, OPERANDS(__VA_ARGS__))

// Adds an instruction with a type and a new result, and returns that result.
uint32_t edit_compute(Edit *edit, Destination to, uint32_t opcode, uint32_t type, const uint32_t *operands,
                      size_t count);
#define COMPUTE(edit, to, opcode, type, ...) edit_compute(edit, to, opcode, type, OPERANDS(__VA_ARGS__))

// A vector with that value in each of its places.
uint32_t edit_splat(Edit *edit, Destination to, uint32_t value, uint32_t vector_type, uint32_t length);

// `member` may be DECORATION_WHOLE. A null name adds nothing.
void edit_name(Edit *edit, uint32_t target, uint32_t member, const char *name);

// The module's own type or a new one; either way it comes first among the globals.
uint32_t edit_scalar_type(Edit *edit, ScalarType type);
uint32_t edit_vector_type(Edit *edit, ScalarType type, uint32_t count); // of 2 to 4

// The id of the instruction set GLSL.std.450, which is imported if need be.
uint32_t edit_glsl_set(Edit *edit);

// A new literal, and a new specialization constant with that default.
uint32_t edit_constant(Edit *edit, Scalar value);
uint32_t edit_spec_constant(Edit *edit, uint32_t spec_id, Scalar value);

// Turns a scalar constant of any kind into a literal with the same id.
void edit_make_literal(Edit *edit, const Instruction *constant, uint64_t bits);

// Adds, TO_PLACE, the store of `value` to the target of an OpCopyMemory.
void edit_store_for_copy(Edit *edit, const Instruction *copy, uint32_t value);

// Declares the capability and notes its Vulkan feature. False when the module has it already.
bool edit_require(Edit *edit, SpvCapability capability, const char *feature);
void edit_note_feature(Edit *edit, const char *feature);
void edit_add_extension(Edit *edit, const char *name);
