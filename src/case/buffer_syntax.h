// What a buffer holds: TYPE:COUNT[:FILL] or TYPE:@FILE. The caller adds the place to an error.
#pragma once

#include "model/experiment.h"
#include "model/expression.h"
#include "source/file_cache.h"

#define MAX_BUFFER_COUNT ((uint64_t)1 << 40)

// Sets the buffer's type, count and fill.
bool buffer_syntax_parse(Arena *arena, FileCache *files, const OptionValue *given, const Scope *scope,
                         Resource *buffer, Error *error);

// At least one element, from raw bytes or from a .npy file of that type. `path` is as `given` spells it.
bool buffer_syntax_load(Arena *arena, FileCache *files, const OptionValue *given, const char *path,
                        ScalarType type, Bytes *elements, Error *error);
