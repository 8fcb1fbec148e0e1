// Variants that were meant to differ and do not, as when a macro is misspelt.
#pragma once

#include "case/shape.h"

// Adds a sentence for each shader of the shape that repeats an earlier one.
void warn_of_same_shaders(Arena *arena, const Shape *shape, StringList *warnings);
