// A constant may size an array in a push or uniform block, so some members exist only once it has its value.
#pragma once

#include "options/option_list.h"
#include "spirv/interface.h"

// The shader's interface under those of the options' values that give its blocks the most members. `usual` is
// the one at the defaults. Values that are at fault are passed over, for a later step to refuse.
ShaderInterface widest_interface(Arena *arena, const Shader *shader, const ShaderInterface *usual,
                                 const OptionList *option_list);
