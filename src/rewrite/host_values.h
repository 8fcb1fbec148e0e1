// The host's side of a rewrite: values put where the new module looks for them.
#pragma once

#include "model/experiment.h"
#include "rewrite/rewrite.h"

// Turns a dispatch of the original shader into one of the rewritten shader: sets its code, and gives it new
// copies of its constants and push bytes. `buffers`, the variant's own, becomes a new list with the uniform
// buffer if there is one. `values` has one for each move, or is null for the moves' own; baked ones are
// fixed, and a uniform member that stays has the value that its buffer holds.
void rewritten_apply(Arena *arena, const Rewritten *rewritten, const Scalar *values, Dispatch *dispatch,
                     Resources *buffers);
