// A module as one entry point sees it, with its constants' values: what descriptions and rewrites start from.
#pragma once

#include "spirv/layout.h"

enum {
    REACHED_BY_ENTRY = 1,
    REACHED_BY_OTHERS = 2,
    REACHED_AS_CALLBACK = 4, // through an unknown instruction, so its signature is fixed
};

typedef struct {
    uint64_t start, end;
} ByteRange;

// What the entry point's functions do with a global variable.
typedef struct {
    bool used, read, written;
    LIST(ByteRange) reads; // of a push or uniform block; they may cover more than is read
} Access;

// Its parts point at each other, so it is never copied.
typedef struct {
    Module module;
    const Instruction *entry;          // the OpEntryPoint
    const Instruction *entry_function; // its OpFunction
    const uint8_t *reach;              // by the index of an OpFunction
    const Value *values;               // about globals
    Layouts layouts;
    const Access *accesses;  // about globals
    const uint32_t *origins; // by index: the global variable that a pointer leads into, or 0
    const Instruction *push; // its variable, which it may leave unused; or null
} Program;

// Null on failure.
const Program *program_open(Arena *arena, const Shader *shader, Error *error);

static inline bool program_runs(const Program *program, const Instruction *instruction) {
    return program->reach[instruction->function] & REACHED_BY_ENTRY;
}

static inline Value program_value(const Program *program, uint32_t id) {
    return program->values[global_index(&program->module, id)];
}

static inline const Layout *variable_layout(const Program *program, const Instruction *variable) {
    return layout_of(&program->layouts, pointee_of(&program->module, variable)->result);
}

static inline bool is_variable_in(const Instruction *instruction, SpvStorageClass storage) {
    return instruction->opcode == SpvOpVariable && instruction->words[3] == (uint32_t)storage;
}

// Fills `accesses` and `origins`. Part of program_open.
void program_trace_accesses(Arena *arena, Program *program);

// ---- Resources (resources.c)

typedef struct {
    const Instruction *variable;
    Slot slot;
    bool is_buffer; // one storage or uniform buffer
    bool uniform;
    bool read_only, write_only; // as declared
} Resource;

typedef LIST(Resource) Resources;

// Every variable with a binding, used or not, by slot.
Resources program_resources(Arena *arena, const Program *program);

Slot slot_after(const Resources *resources); // the last one of set 0

// As ShaderInterface has it.
StringList program_unsupported(Arena *arena, const Program *program, const Resources *resources);

uint32_t program_push_bytes(const Program *program);
uint64_t program_shared_bytes(const Program *program);

// ---- The workgroup size (workgroup.c)

typedef struct {
    uint32_t size;             // 0 when it cannot be evaluated
    const Instruction *source; // the constant that gives it; null for a literal
} Axis;

void program_workgroup(const Program *program, Axis axes[3]);

// Whether it is the constant that is decorated as the built-in WorkgroupSize.
bool is_workgroup_size(const Module *module, const Instruction *constant);

// Whether it is an OpExecutionMode or OpExecutionModeId of the entry point.
static inline bool is_mode_of_entry(const Program *program, const Instruction *instruction) {
    return (instruction->opcode == SpvOpExecutionMode || instruction->opcode == SpvOpExecutionModeId) &&
           instruction->words[1] == program->entry_function->result;
}
