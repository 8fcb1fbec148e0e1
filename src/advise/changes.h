// From decisions to what they change in the shader's source and in its host.
#pragma once

#include "advise/decision.h"

// None when no decided value changes its form. Shapes whose defines lay the values out differently each get
// their own. `push_limit` is in bytes.
bool advice_changes(Arena *arena, const Conclusion *conclusion, uint32_t push_limit, SourceChanges *changes,
                    Error *error);
