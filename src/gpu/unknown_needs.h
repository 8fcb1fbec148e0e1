// What a module declares and this build can enable on no device. No Vulkan type crosses this header.
#pragma once

#include "base/arena.h"

// In words: "the capability QuadControlKHR".
StringList unknown_needs(Arena *arena, const uint32_t *capabilities, size_t count,
                         const StringList *extensions);
