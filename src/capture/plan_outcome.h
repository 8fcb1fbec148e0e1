// What `apply` says when the program has ended.
#pragma once

#include "capture/plan.h"

// The first sentence is the answer.
StringList plan_outcome(Arena *arena, const Plan *plan, const LayerApplied *counts, uint32_t most_twins);
