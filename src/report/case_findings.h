// What a run of a user's case found, in sentences. No sentence claims more than the verdicts do.
#pragma once

#include "model/result.h"

// `moves_values` says that the variants are forms of one shader, for which a break-even means something.
void case_findings_add(Arena *arena, Result *result, bool moves_values);
