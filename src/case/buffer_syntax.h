// What a buffer holds: TYPE:COUNT[:FILL[,MEMBER=FILL]...] or TYPE:@FILE. The caller adds the place to an
// error.
#pragma once

#include "model/experiment.h"
#include "model/expression.h"
#include "source/file_cache.h"

#define MAX_BUFFER_COUNT ((uint64_t)1 << 40)
#define MAX_MEMBER_FILLS 1024

// Sets the buffer's type, count and fill. `declared` are those of the bindings that take it from its start.
bool buffer_syntax_parse(Arena *arena, FileCache *files, const OptionValue *given, const Scope *scope,
                         const BufferMembers *declared, Resource *buffer, Error *error);

// address(NAME) or address(NAME) + BYTES, of which target_is_address has found the start. Sets the offset,
// and the target's name as it is typed. The same holds for the addresses that buffer_syntax_parse gives a
// buffer.
bool address_syntax_parse(Arena *arena, const char *text, const Scope *scope, AddressPatch *patch,
                          Error *error);

// At least one element, from raw bytes or from a .npy file of that type. `path` is as `given` spells it.
bool buffer_syntax_load(Arena *arena, FileCache *files, const OptionValue *given, const char *path,
                        ScalarType type, Bytes *elements, Error *error);

// The FILL that parses back to it; empty for an output and for a file.
const char *fill_syntax_format(Arena *arena, const Fill *fill);
