// The specification's names for numbers, for messages.
#pragma once

#include "base/arena.h"

enum { CAPABILITY_DESCRIPTOR_HEAP = 5128 }; // the oldest supported SPIRV-Headers lack it

bool capability_has_name(uint32_t capability); // for spirv_capability_name (spirv/requirements.h)

// "OpLoad"; "opcode 4458" for one that is newer than this build's SPIRV-Headers.
const char *opcode_name(Arena *arena, uint32_t opcode);

// "compute", for an execution model.
const char *stage_name(uint32_t model);
