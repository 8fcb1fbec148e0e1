// NumPy's .npy files, versions 1 to 3: little-endian numbers in C order, of any shape.
#pragma once

#include "model/scalar.h"

bool npy_has_magic(Bytes file);

// `elements` points into the file. An array of bools is one of u8. Safe on any bytes.
bool npy_read(Arena *arena, Bytes file, ScalarType *type, Bytes *elements, Error *error);

// A flat array.
bool npy_write(const char *path, ScalarType type, Bytes elements, Error *error);
