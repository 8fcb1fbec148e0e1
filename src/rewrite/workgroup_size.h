// Setting the workgroup size from outside, as many hosts do.
#pragma once

#include "model/shader.h"

// An axis that is a specialization constant gets its value in `shader->spec`, and a literal one is patched
// in `shader->code`; both become new copies. An axis that is computed from constants must have the size
// already. 0 counts as 1.
bool spirv_set_workgroup_size(Arena *arena, Shader *shader, const uint32_t size[3], Error *error);
