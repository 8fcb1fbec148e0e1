// A constant may size an array in a push or uniform block, so some members exist only once it has its value.
#pragma once

#include "case/shader.h"

// The shader's interface under those of its options' values that give its blocks the most members. Values
// that are at fault are passed over, for a later step to refuse.
ShaderInterface widest_interface(Arena *arena, const CaseVariant *variant, const CaseShader *shader);
