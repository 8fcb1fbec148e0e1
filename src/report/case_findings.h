// What a run of a user's case found, in sentences. No sentence claims more than the verdicts do.
#pragma once

#include "model/result.h"

// `varied` are the keys of --vary. With any, the result also gets a key to their forms, and a question that
// the first finding answers.
void case_findings_add(Arena *arena, Result *result, const StringList *varied);

// The same for one of several cases: each sentence starts with its name, the first is its answer, and there
// is no key.
void case_findings_add_named(Arena *arena, Result *result, const char *name, const StringList *varied);
