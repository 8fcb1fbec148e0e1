// Inputs that are legal, but more often a mistake that would make a believable wrong number.
#pragma once

#include "case/shape.h"

// One sentence for each.
StringList input_warnings(Arena *arena, const Shape *shape);
