// Which points of the tuned spaces a shape runs.
#pragma once

#include "case/shape.h"

enum { MAX_POINTS_TESTED = 65536 }; // against --where, for one variant

// Lists the choices, or without any those that meet the conditions, after the baseline. Makes none yet. One
// whose macros do not compile is skipped. `compiled` gets every variant that one of them has.
bool points_list(Arena *arena, FileCache *files, const OptionList *option_list, const PointChoices *choices,
                 Shape *shape, CaseVariants *compiled, Error *error);
