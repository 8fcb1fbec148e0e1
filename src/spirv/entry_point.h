// A module as one entry point sees it, with its constants' values: what descriptions and rewrites start from.
#pragma once

#include "spirv/layout.h"

enum {
    REACHED_BY_ENTRY = 1,
    REACHED_BY_OTHERS = 2,
    REACHED_AS_CALLBACK = 4, // through another instruction than a call, so its signature is fixed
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
typedef struct SpirvEntry {
    Module module;
    const Instruction *declaration; // the OpEntryPoint
    const Instruction *function;    // its OpFunction
    const uint8_t *reach;           // by the index of an OpFunction
    const Value *values;            // by global_index
    Layouts layouts;
    const Access *accesses;  // by global_index
    const uint32_t *origins; // by index: the global variable that a pointer or image leads to, or 0
    const Instruction *push; // its variable, which it may leave unused; or null
} SpirvEntry;

// Null on failure.
const SpirvEntry *entry_open(Arena *arena, const Shader *shader, Error *error);

static inline bool entry_runs(const SpirvEntry *entry, const Instruction *instruction) {
    return entry->reach[instruction->function] & REACHED_BY_ENTRY;
}

static inline Value entry_value(const SpirvEntry *entry, uint32_t id) {
    return entry->values[global_index(&entry->module, id)];
}

static inline const Layout *variable_layout(const SpirvEntry *entry, const Instruction *variable) {
    return layout_of(&entry->layouts, pointee_of(&entry->module, variable)->result);
}

static inline bool is_variable_in(const Instruction *instruction, SpvStorageClass storage) {
    return instruction->opcode == SpvOpVariable && instruction->words[3] == (uint32_t)storage;
}

// Whether it is an OpExecutionMode or OpExecutionModeId of the entry point.
static inline bool is_mode_of_entry(const SpirvEntry *entry, const Instruction *instruction) {
    return (instruction->opcode == SpvOpExecutionMode || instruction->opcode == SpvOpExecutionModeId) &&
           instruction->words[1] == entry->function->result;
}
