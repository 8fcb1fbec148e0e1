// What makes a valid module invalid once its constants have their values. The validator does not follow
// constants, and drivers crash on such a module or compute nonsense.
#pragma once

#include "spirv/entry_point.h"

// Cheap enough for each of a thousand tuned points. Fails with EXIT_BAD_INPUT.
bool check_specialized(Arena *scratch, const SpirvEntry *entry, Error *error);
