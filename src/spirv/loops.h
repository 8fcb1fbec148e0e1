// The blocks and structured loops of a function.
#pragma once

#include "spirv/module.h"

typedef struct {
    const Module *module;
    const Instruction *header; // the label of its first block, in which an optimizer may put the whole body
    const Instruction *merge;  // its OpLoopMerge
    const Instruction *end;    // the label of its merge block
} Loop;

static inline const Instruction *block_of(const Instruction *instruction) {
    while (instruction->index && instruction->opcode != SpvOpLabel) {
        instruction--;
    }
    return instruction;
}

static inline Loop loop_at(const Module *module, const Instruction *merge) {
    return (Loop){module, block_of(merge), merge, definition_of(module, word_at(merge, 1))};
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name takes none
#define EACH_IN_LOOP(name, loop) EACH_BETWEEN (name, (loop).module, (loop).header->index, (loop).end->index)
