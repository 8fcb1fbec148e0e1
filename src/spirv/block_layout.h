// Blocks against Vulkan's rules for offsets and strides, with the lengths that constants give their arrays.
// The validator follows no constant and knows no device. These take time in the number of types alone.
#pragma once

#include "spirv/entry_point.h"
#include "spirv/requirements.h"

// Refuses a block in use whose parts overlap: offsets stay as compiled when a constant lengthens an array.
bool check_block_overlaps(Arena *scratch, const SpirvEntry *entry, Error *error);

LooseLayouts find_loose_layouts(Arena *arena, Arena *scratch, const SpirvEntry *entry);
