// How often a loop runs, where it plainly counts up to a known limit and has no other way out.
#pragma once

#include "spirv/ranges.h"

typedef struct {
    const Module *module;
    const Instruction *start; // its OpLoopMerge
    const Instruction *end;   // the label of its merge block
} Loop;

static inline Loop loop_at(const Module *module, const Instruction *start) {
    return (Loop){module, start, definition_of(module, word_at(start, 1))};
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name takes none
#define EACH_IN_LOOP(name, loop) \
    EACH_BETWEEN (name, (loop).module, (loop).start->index + 1, (loop).end->index)

// Infinite for any other loop.
double loop_most_turns(Loop loop, const IntegerRange *ranges);
