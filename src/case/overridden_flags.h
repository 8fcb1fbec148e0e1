// Refuses a flag that would have no effect, because every shape or every variant sets that value itself.
#pragma once

#include "case/shader.h"

// Refuses a flag of `option_list` that every one of `overrides` would overrule. `kind` is "variant" or
// "shape".
bool overridden_flags_check(Arena *arena, const OptionList *option_list, const CaseShaders *shaders,
                            const Overrides *overrides, const char *kind, Error *error);

// The same for what a flag, a shape or a variant sets, and every pass overrules.
bool overridden_by_passes_check(Arena *arena, const CaseVariants *variants, Error *error);
