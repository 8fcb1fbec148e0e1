// From the trials and the last round to the answer.
#pragma once

#include "model/result.h"
#include "tune/journal.h"

// Gives each experiment its `tuning`, and the result its findings. The run may have ended early.
void tune_conclude(Arena *arena, const TuneSpace *space, const Journal *journal, Result *result);

// The best single choice for its shapes, each of which has its tuning. Empty when no point works in all.
Params tune_best_overall(Arena *arena, const Result *result);
