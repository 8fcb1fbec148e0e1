// NumPy's .npy files, versions 1 to 3: little-endian numbers in C order, of any shape.
#pragma once

#include "model/scalar.h"

bool npy_has_magic(Bytes file);

// `elements` points into the file. An array of bools is one of u8. Safe on any bytes.
bool npy_read(Arena *arena, Bytes file, ScalarType *type, Bytes *elements, Error *error);

enum { NPY_KEPT_AXES = 4 };

typedef struct {
    uint32_t rank;
    uint64_t lengths[NPY_KEPT_AXES]; // of the first axes
} NpyShape;

bool npy_read_shaped(Arena *arena, Bytes file, ScalarType *type, NpyShape *shape, Bytes *elements,
                     Error *error);

// A flat array.
bool npy_write(const char *path, ScalarType type, Bytes elements, Error *error);
