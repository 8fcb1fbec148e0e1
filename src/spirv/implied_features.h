// Device features that follow from a module's instructions, where its capabilities leave a choice or say
// nothing.
#pragma once

#include "spirv/evaluate.h"

// By Vulkan's names, each once: "shaderSharedFloat32AtomicAdd".
StringList implied_features(Arena *arena, const Module *module, const Value *values);
