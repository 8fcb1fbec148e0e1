// The sentences of a result of `tune`.
#pragma once

#include "model/result.h"

// Every experiment has its tuning. The first finding is the answer.
void tuning_findings_add(Arena *arena, Result *result);

// The variant with those values; null when it was not among the finalists.
const VariantResult *tuning_variant(Arena *arena, const ExperimentResult *experiment, const Params *values);

// The values of a finalist or the baseline.
Params tuning_values(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant);

// One without an interval: "0.87×", "0.0031×".
const char *tuning_format_ratio(Arena *arena, double ratio);
