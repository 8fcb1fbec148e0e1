// Finds the keys that would do nothing, or not the same in every shader.
#pragma once

#include "case/shader.h"

// What a pass or a variant sets must be in its own shaders; what all share, in any one. Also refuses values
// by position or offset where the layouts differ.
bool keys_check(Arena *arena, const CaseVariants *variants, Error *error);
