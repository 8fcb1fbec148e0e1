// Inputs that are legal, but more often a mistake that would make a believable wrong number.
#pragma once

#include "case/shape.h"

// Adds one sentence for each.
void input_warnings_add(Arena *arena, const Shape *shape, StringList *warnings);
