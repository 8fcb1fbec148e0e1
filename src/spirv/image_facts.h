// What a module says of its images and samplers.
#pragma once

#include "spirv/binding.h"
#include "spirv/entry_point.h"

// What the type declares. It is an image or a sampled image.
ImageFacts image_facts(const Module *module, const Instruction *type);

bool is_shadow_sampler(const Module *module, const Instruction *type); // as GLSL's sampler2DShadow

// Of another variable in the same slot.
void image_facts_merge(ImageFacts *facts, const ImageFacts *alias);

// Adds what the entry point's instructions show: dynamic indices, atomics, depth comparisons, and which
// sampler meets which image. A handle that passes through a function's parameter is not followed.
void binding_uses_find(Arena *arena, const SpirvEntry *entry, Bindings *bindings);
