// A module as a table of instructions. Every accessor is total: a missing word reads as 0 and an undefined id
// as the blank instruction, so code above this file is safe on modules that the validator would refuse.
#pragma once

#include "model/shader.h"
#include "spirv/operands.h"

#define SPIRV_HEADER_WORDS 5

// An instruction's first word.
#define OPENING(opcode, word_count) ((uint32_t)(word_count) << SpvWordCountShift | (uint32_t)(opcode))

// The specification's logical layout.
typedef enum {
    SECTION_CAPABILITIES,
    SECTION_PREAMBLE, // extensions, entry points, execution modes, sources
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    SECTION_COUNT,
} SpirvSection;

typedef struct {
    const uint32_t *words;
    const char *roles; // a Role for each word
    uint32_t opcode, count;
    uint32_t type, result; // ids, or 0
    uint32_t index;        // in the module, from 1; tables of facts about instructions use it
    uint32_t function;     // the index of its OpFunction; 0 outside functions
    uint32_t first_decoration;
} Instruction;

#define DECORATION_NAME UINT32_MAX
#define DECORATION_WHOLE UINT32_MAX

// A name or a decoration, direct or through a group.
typedef struct {
    uint32_t kind;   // SpvDecoration, or DECORATION_NAME
    uint32_t member; // or DECORATION_WHOLE
    uint32_t source; // the index of the instruction that says it
    uint32_t start;  // its first word after the target and the member
    uint32_t next;
} Decoration;

typedef struct {
    ShaderCode code;
    uint32_t version, bound;
    Instruction *instructions;      // [0] is the blank one, an OpNop of no words
    uint32_t count;                 // with the blank one
    uint32_t starts[SECTION_COUNT]; // the index at which each section starts, or would
    uint32_t *definitions;          // by id: an instruction's index
    LIST(Decoration) decorations;   // [0] ends every chain
} Module;

// Checks what spirv_read promises. The module points into `code`.
bool module_parse(Arena *arena, ShaderCode code, Module *module, Error *error);

// Chains names and decorations to their targets. Part of module_parse.
bool module_collect_decorations(Arena *arena, Module *module, Error *error);

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define EACH_BETWEEN(name, module, first, end) \
    for (const Instruction *name = (module)->instructions + (first); name->index < (end); name++)
#define EACH_INSTRUCTION(name, module) EACH_BETWEEN (name, module, 1, (module)->count)
#define EACH_HEADING(name, module) EACH_BETWEEN (name, module, 1, (module)->starts[SECTION_NAMES])
#define EACH_GLOBAL(name, module) \
    EACH_BETWEEN (name, module, (module)->starts[SECTION_GLOBALS], module_global_count(module))
#define EACH_IN_FUNCTIONS(name, module) \
    EACH_BETWEEN (name, module, module_global_count(module), (module)->count)
#define EACH_IN_FUNCTION(name, start) \
    for (const Instruction *name = (start); name->function == (start)->index; name++)
#define EACH_DECORATION(name, module, target)                                               \
    for (const Decoration *name = (module)->decorations.items + (target)->first_decoration; \
         name != (module)->decorations.items; name = (module)->decorations.items + name->next)
// NOLINTEND(bugprone-macro-parentheses)

// The size of a table about the instructions that precede the functions.
static inline uint32_t module_global_count(const Module *module) {
    return module->starts[SECTION_FUNCTIONS];
}

static inline uint32_t word_at(const Instruction *instruction, uint32_t position) {
    return position < instruction->count ? instruction->words[position] : 0;
}

static inline const Instruction *definition_of(const Module *module, uint32_t id) {
    return &module->instructions[id < module->bound ? module->definitions[id] : 0];
}

// The index of the instruction that defines an id, if that stands before the functions; else 0.
static inline uint32_t global_index(const Module *module, uint32_t id) {
    uint32_t index = definition_of(module, id)->index;
    return index < module_global_count(module) ? index : 0;
}

static inline const Instruction *pointee_of(const Module *module, const Instruction *pointer) {
    const Instruction *type = definition_of(module, pointer->type);
    return definition_of(module, type->opcode == SpvOpTypePointer ? type->words[3] : 0);
}

static inline bool is_scalar_spec_constant(const Instruction *instruction) {
    return instruction->opcode >= SpvOpSpecConstantTrue && instruction->opcode <= SpvOpSpecConstant;
}

// A constant that is made from others.
static inline bool is_derived_constant(const Instruction *instruction) {
    return instruction->opcode == SpvOpSpecConstantOp || instruction->opcode == SpvOpSpecConstantComposite ||
           instruction->opcode == SpvOpConstantComposite;
}

static inline bool is_long_vector(const Module *module, uint32_t type) {
    const Instruction *declared = definition_of(module, type);
    return declared->opcode == OP_TYPE_VECTOR_ID ||
           (declared->opcode == SpvOpTypeVector && declared->words[3] > 4);
}

static inline bool is_access_chain(const Instruction *instruction) {
    return instruction->opcode == SpvOpAccessChain || instruction->opcode == SpvOpInBoundsAccessChain;
}

// The string operand that starts at that word.
static inline const char *string_at(const Instruction *instruction, uint32_t position) {
    return (const char *)&instruction->words[position];
}

// What such a variable holds has no type that could be read, so its module is neither run nor rewritten.
bool module_has_untyped_variables(const Module *module);
#define UNTYPED_VARIABLES "untyped variables (UntypedPointersKHR)"

bool module_declares(const Module *module, uint32_t capability);

size_t byte_offset_of(const Module *module, const Instruction *instruction);

// False for all but booleans, integers and IEEE floats of the usual widths.
bool scalar_type_of(const Module *module, uint32_t type, ScalarType *scalar);

// The first of its kind, of the target as a whole; null when it has none.
const Decoration *decoration_find(const Module *module, const Instruction *target, uint32_t kind);
uint32_t decoration_value(const Module *module,
                          const Decoration *decoration); // its first parameter; 0 for null
const char *decoration_text(const Module *module,
                            const Decoration *decoration); // of a name; null for null or an empty name

const char *name_of(const Module *module, const Instruction *target);
bool spec_id_of(const Module *module, const Instruction *constant, uint32_t *spec_id);
