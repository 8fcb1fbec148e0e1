// The modules of spirv/, which the build embeds (cmake/EmbedModules.cmake).
#pragma once

#include "model/shader.h"

typedef struct {
    const char *name;
    ShaderCode code;
} BuiltInModule;

extern const BuiltInModule built_in_modules[]; // ends with a null name

// spirv/NAME.spv. An unknown name is a mistake in the program, and ends the process.
Shader built_in_shader(const char *name);
