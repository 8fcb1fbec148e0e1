// What a run of a user's case found, in sentences and plots. No sentence claims more than the verdicts do.
#pragma once

#include "model/result.h"

// `moves_values` says that the variants are forms of one shader, for which a break-even means something.
void findings_add(Arena *arena, Result *result, bool moves_values);

// Time and ratio against the last parameter, for each combination of the others.
void findings_add_plots(Arena *arena, Result *result);
