// Which constants could be run-time values. The rules are the specification's: the validator misses some.
#pragma once

#include "spirv/entry_point.h"
#include "spirv/interface.h"

// Refuses an OpTypeArray to which the constants give no elements, or absurdly many. The validator does not
// follow constants, and drivers crash on such an array.
bool check_array_length(Arena *arena, const SpirvEntry *entry, const Instruction *array, Error *error);

// Fills `interface->constants`, in `arena`.
void classify_constants(Arena *arena, Arena *scratch, const SpirvEntry *entry, ShaderInterface *interface);
