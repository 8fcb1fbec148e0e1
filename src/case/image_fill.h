// The FILL of an image, whose values are those that a shader sees: 1 is white in a unorm format.
#pragma once

#include "model/resource.h"

// zero, index, const:V, const:R:G:B:A, random or random:LO:HI, already cut at its colons.
bool image_fill_parse(Arena *arena, StringList words, TexelFormat format, Fill *fill, Error *error);
