// Which of a shader's values are worth specializing. docs/advise.md describes the method.
#pragma once

#include "advise/candidates.h"
#include "measure/bench.h"

// Adds its experiments, the advice and the findings to the bench's result.
bool advise_run(Bench *bench, const Question *question, Error *error);
