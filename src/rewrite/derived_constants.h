// Constants that become run-time values, and the instructions that compute them inside a function.
#pragma once

#include "rewrite/passes.h"

// A root is a mover's constant. The other moved constants are derived from roots.
typedef struct {
    const Mover *mover;     // of a root
    uint32_t cost;          // instructions that compute it from nothing; 0 when it is not moved
    uint32_t parameter;     // of a root that the current function receives
    uint32_t made, made_in; // its latest run-time value, and the block or function in which that holds
    uint32_t queued_in;
} MovedConstant;

typedef struct {
    Edit *edit;
    const SpirvEntry *entry;
    const Movers *movers;
    MovedConstant *constants;     // by global_index
    struct MemberReader *readers; // one for each mover
    Destination to;
    uint32_t function, block; // the current ones, as any numbers that no other function or block has
} Moved;

Moved moved_find(Edit *edit, const SpirvEntry *entry, const Movers *movers);

static inline MovedConstant *moved_constant(const Moved *moved, uint32_t id) {
    return &moved->constants[global_index(&moved->entry->module, id)];
}

// The id to use for `id` at this point of the current block, after any instructions that it takes. A second
// call in the same block adds none.
uint32_t moved_value(Moved *moved, uint32_t id);

// Short chains are computed in each block that uses them, as a compiler does with what is written by hand.
// Long ones would make the module grow too fast that way, so this computes them once, in a function's first
// block.
void moved_compute_long_chains(Moved *moved, const Instruction *function);
