// What a shader uses and unswitch cannot give it, so that `inspect` and `run` say the same.
#pragma once

#include "case/shader.h"

// In words: "the tensor weights (binding 0.1)", "the capability DescriptorHeapEXT".
StringList shader_unsupported(Arena *arena, const ShaderInterface *interface);

// Refuses a shader for which no inputs can be given. One that only takes an unknown feature passes, and is
// then treated as on a device that lacks it.
bool shader_check_runnable(Arena *arena, const CaseShader *shader, Error *error);
