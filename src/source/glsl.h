// From a SHADER argument to SPIR-V: a .spv file is read, and anything else goes through the GLSL compiler.
#pragma once

#include "model/shader.h"
#include "options/option_list.h"
#include "source/watchlist.h"

// Follows the list's -D, -I, --target-env and --compiler. The code has passed spirv_read, not yet
// spirv_validate. Errors name the file, and those of the compiler the line too.
bool source_load(Arena *arena, const char *path, const OptionList *option_list, ShaderCode *code,
                 Error *error);

// Adds the files that source_load reads, and the places where a missing include could appear.
void source_watch(Watchlist *list, const char *path, const OptionList *option_list);

// Equal for two calls of source_load that give the same code.
const char *source_identity(Arena *arena, const char *path, const OptionList *option_list);

// Refuses -D when none of the files at `paths` is GLSL, since it would have no effect.
bool source_check_flags(const StringList *paths, const OptionList *option_list, Error *error);
