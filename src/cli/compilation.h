// A command that only compiles, from start to end: its job for each target, and the result of them all.
#pragma once

#include "options/command_line.h"
#include "source/file_cache.h"

// What was finished is written out even when a driver crashes. A target that is not there fails at once.
bool compilation_run(Arena *arena, const Options *options, FileCache *files, Error *error);
