// What a module declares and unswitch can enable on no device. No Vulkan type crosses this header.
#pragma once

#include "base/arena.h"

// In words: "the capability DescriptorHeapEXT", "the extension SPV_EXT_descriptor_heap".
StringList unknown_needs(Arena *arena, const uint32_t *capabilities, size_t count,
                         const StringList *extensions);
