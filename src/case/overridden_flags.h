// A shape's or a variant's own value wins over a flag. A flag that loses to all of them would do nothing,
// which the user cannot have meant.
#pragma once

#include "case/shader.h"

// Refuses a flag of `option_list` that every one of `overrides` would overrule. `kind` is "variant" or
// "shape".
bool overridden_flags_check(Arena *arena, const OptionList *option_list, const CaseShaders *shaders,
                            const Overrides *overrides, const char *kind, Error *error);
