// The members of a storage block, for comparing what a shader wrote there.
#pragma once

#include "model/buffer_layout.h"
#include "spirv/layout.h"

// It has no members when the block has over a thousand, nests arrays too deeply, or is laid out against the
// rules.
BufferLayout buffer_members(Arena *arena, const Layouts *layouts, uint32_t block);
