// What a result that was only compiled says in words. None of it is about speed.
#pragma once

#include "model/result.h"

// Once all targets are in: says what changed from the baseline in a user's case, the largest change first,
// and whose answer each of a study's is, where there are several targets.
void code_findings_add(Arena *arena, Result *result);

// The first variant of the experiment with the same machine code, if that is an earlier one; else null.
const VariantResult *code_twin(const ExperimentResult *experiment, const VariantResult *variant);

// The experiment's id without its target.
const char *code_subject(Arena *arena, const ExperimentResult *experiment);
