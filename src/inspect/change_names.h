// From rewrites of a module to the same change in its source, where everything needs a name.
#pragma once

#include "model/source_change.h"
#include "rewrite/rewrite.h"

// A change of nothing yet.
SourceChange source_change_start(Arena *arena, const ShaderInterface *interface);

// Adds a rewrite of the module that `interface` describes. Keeps no pointer into its arguments.
void source_change_add(Arena *arena, SourceChange *change, const ShaderInterface *interface,
                       const Rewrite *rewrite, const Rewritten *rewritten);
