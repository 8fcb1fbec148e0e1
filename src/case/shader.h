// A shader as a case names it: loaded, but with no values yet.
#pragma once

#include "case/key_lookup.h"
#include "source/file_cache.h"

typedef struct {
    const char *name; // its part in the names of variants; null when it is the only one
    const char *path;
    OptionList option_list; // all that applies to it
    Shader compiled;
    ShaderInterface interface; // with the constants at their defaults
    ShaderInterface widest; // with the values that give its blocks the most members: where keys are looked up
} CaseShader;

typedef LIST(CaseShader) CaseShaders;

// One shader for each of `entries`, whose options go over `option_list`. Refuses a key that no shader knows,
// and values by position or offset where the layouts differ.
bool case_shaders_load(Arena *arena, FileCache *files, const OptionList *option_list,
                       const Overrides *entries, CaseShaders *shaders, Error *error);
