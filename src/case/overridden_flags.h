// A variant or a shape is named for what it sets, so a flag replaces only the values that they share.
#pragma once

#include "case/shader.h"

// Refuses a flag of `recipe` that every one of `overrides` would overrule. `kind` is "variant" or "shape".
bool overruled_check(Arena *arena, const Recipe *recipe, const Programs *programs, const Overrides *overrides,
                     const char *kind, Error *error);
