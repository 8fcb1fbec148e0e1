// A shader as a case names it: loaded, but with no values yet.
#pragma once

#include "case/key_lookup.h"
#include "source/file_cache.h"

typedef struct {
    const char *name; // its part in the names of variants; null when it is the only one
    const char *path;
    Recipe recipe; // all that applies to it
    Shader shader;
    ShaderInterface interface; // with the constants at their defaults
} Program;

typedef LIST(Program) Programs;

// One program for each of `shaders`, whose recipes go over `recipe`. Refuses a key that no program knows, and
// values by position or offset where the layouts differ.
bool programs_load(Arena *arena, Library *library, const Recipe *recipe, const Overrides *shaders,
                   Programs *programs, Error *error);
