// Follows pointers from global variables to the instructions that read and write through them.
#pragma once

#include "spirv/entry_point.h"

// Fills `accesses` and `origins`. Part of entry_open.
void entry_trace_accesses(Arena *arena, SpirvEntry *entry);
