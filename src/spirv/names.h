// The specification's names for numbers, for messages.
#pragma once

#include "base/arena.h"

// The oldest supported SPIRV-Headers lack these.
enum {
    CAPABILITY_DESCRIPTOR_HEAP = 5128,
    CAPABILITY_COOPERATIVE_MATRIX = 6022,
    CAPABILITY_FLOAT_CONTROLS_2 = 6029
};

bool capability_has_name(uint32_t capability); // for spirv_capability_name (spirv/requirements.h)

// "OpLoad"; "opcode 7000" for one that is newer than this program.
const char *opcode_name(Arena *arena, uint32_t opcode);

// "compute", for an execution model.
const char *stage_name(uint32_t model);
