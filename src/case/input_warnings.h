// Inputs that are legal, but more often a mistake that would make a believable wrong number.
#pragma once

#include "case/case.h"

// One sentence for each.
StringList doubts_about(Arena *arena, const Shape *shape);
