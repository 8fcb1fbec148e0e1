// From the bytes of a .spv file to code that is safe to look at.
// Errors have the status EXIT_BAD_INPUT and give the place as a byte offset; the caller adds the file's name.
#pragma once

#include "model/shader.h"

#define SPIRV_MAX_BYTES ((size_t)64 << 20)
#define SPIRV_MAX_ID_BOUND 4194303U // the specification's universal limit

// Whether the bytes start with SPIR-V's magic number, in either byte order.
bool spirv_is_module(Bytes file);

// Takes either byte order. Checks the structure, in linear time: whole instructions and functions, ids that
// are defined once, an entry point. Safe on any bytes.
bool spirv_read(Arena *arena, Bytes file, ShaderCode *code, Error *error);
