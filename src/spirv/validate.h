// Whether a module is safe to give to a driver. Errors have the status EXIT_BAD_INPUT; the caller adds the
// file's name.
#pragma once

#include "model/shader.h"

// Runs SPIRV-Tools' validator under Vulkan's rules, with every block layout that a device can enable. It is
// some ten times slower than spirv_read, and must precede any driver.
//
// A module passes on its structure alone when the validator cannot parse it, or misses an extension, and it
// declares a version, capability or extension that is newer than the validator.
bool spirv_validate(ShaderCode code, Error *error);

// A copy without what drivers ignore and old validators stumble on, for the one in the validation layer.
ShaderCode spirv_without_debug_claims(Arena *arena, ShaderCode code);
