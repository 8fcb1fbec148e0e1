// Asks the compiler to unroll a module's short loops, as [[unroll]] does.
//
// A driver that knows a loop's length may still keep it. Asked, it unrolls one of any length, whatever time
// and memory that takes, so only loops that are plainly short are marked.
#pragma once

#include "base/error.h"
#include "model/shader.h"

enum {
    MOST_UNROLLED_TURNS = 64,          // of a loop, times those of the loops that are marked inside it
    MOST_ADDED_INSTRUCTIONS = 1 << 16, // in the module, by a cautious count
};

typedef LIST(SpecValues) PipelineSpecs;

// Marks the loops that are short in each of the pipelines, have no hint yet and call no function. `unrolled`
// is the shader's own code when there is none.
bool unroll_loops(Arena *arena, const Shader *shader, const PipelineSpecs *pipelines, ShaderCode *unrolled,
                  Error *error);
