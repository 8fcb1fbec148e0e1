// The part of a capture's advice that says what to change in the program's source.
#pragma once

#include "advise/program_plan.h"
#include "render/document.h"

// For the first kernel that gains, or with `details` for all.
void add_plan_changes(Document *document, const AdvisedPlan *advised, bool details);
