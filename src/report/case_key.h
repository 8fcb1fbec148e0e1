// The question that a run with --vary asks, and the key to its forms.
#pragma once

#include "model/result.h"

// The result's first finding, if it has one, becomes the answer. `asks_spec_or_push` chooses that question,
// in place of which form is the fastest.
void case_key_add(Arena *arena, Result *result, const StringList *varied, bool asks_spec_or_push);
