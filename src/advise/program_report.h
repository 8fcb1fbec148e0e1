// What `advise` says of a capture.
#pragma once

#include "advise/program_plan.h"
#include "render/document.h"

// Without `details` it has the source's change for the first kernel alone, and not the sets that were tried.
Document program_advice_document(Arena *arena, const ProgramAdvice *advice, const AdvisedPlan *advised,
                                 bool details);
