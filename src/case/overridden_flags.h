// Refuses a flag that would not do what it seems to: mostly, because the case sets that value again further
// in.
#pragma once

#include "case/shader.h"
#include "options/case_yaml.h"

// Refuses a flag of `option_list` that every one of `overrides` would overrule. `kind` is "variant" or
// "shape".
bool overridden_flags_check(Arena *arena, const OptionList *option_list, const CaseShaders *shaders,
                            const Overrides *overrides, const char *kind, Error *error);

// The same for what a flag, a shape or a variant sets, and every pass overrules.
bool overridden_by_passes_check(Arena *arena, const CaseVariants *variants, Error *error);

// Refuses a --let, or a tuned or swept let, that nothing uses, and a flag that sets a key but leaves the
// file's let of that name behind.
bool let_flags_check(Arena *arena, const OptionList *option_list, const CaseFile *file, Error *error);
