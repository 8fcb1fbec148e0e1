// Which points of a search are measured again, and which of them wins.
#pragma once

#include "model/result.h"
#include "tune/search.h"
#include "tune/tune_space.h"

size_t finalists_most(size_t shapes);

// The best for all shapes together, and for each. Never the present values, where all shapes share them.
GridPoints finalists_choose(Arena *arena, const TuneSpace *space, const TuneSearch *search);

// From the fastest in that result on.
GridPoints finalists_in_order(Arena *arena, const TuneSpace *space, const GridPoints *finalists,
                              const ExperimentResult *result);

// Of a last round, whose variants are in that order: the first that is faster than the baseline, unless a
// later one is faster than that. The baseline when none is.
const VariantResult *finalists_winner(const ExperimentResult *result, double threshold_percent);

// Its time over the baseline's, which may be itself; infinite for null, and for one without a time.
double finalist_ratio(const ExperimentResult *result, const VariantResult *variant);
