// The FILL of an image, whose values are those that a shader sees: 1 is white in a unorm format.
#pragma once

#include "model/expression.h"
#include "model/resource.h"

// zero, index, const:V, const:R:G:B:A, random or random:LO:HI, already cut at its colons.
bool image_fill_parse(Arena *arena, StringList words, const Scope *scope, TexelFormat format, Fill *fill,
                      Error *error);

// The FILL that parses back to one of FILL_RANDOM.
const char *image_fill_format_random(Arena *arena, TexelFormat format, const Fill *fill);
