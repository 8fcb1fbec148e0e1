// The cooperative matrices of a module, once its constants have their values.
#pragma once

#include "base/arena.h"

typedef enum {
    MATRIX_A,
    MATRIX_B,
    MATRIX_ACCUMULATOR,
    MATRIX_ANY_USE
} MatrixUse; // the first three as in SPIR-V

typedef struct {
    const char *component; // "f16", "bf16", "e4m3", "i8"
    uint64_t rows, columns;
    bool spans_workgroup; // else a subgroup holds it
    MatrixUse use;        // MATRIX_ANY_USE in SPV_NV_cooperative_matrix, and only there
} MatrixType;

// result = a × b + c. Integers have the signs that the instruction gives them.
typedef struct {
    MatrixType a, b, c, result;
    bool saturates;
} MatrixProduct;

typedef struct {
    LIST(MatrixType) types;
    LIST(MatrixProduct) products;
} Matrices;

struct SpirvEntry;

// Leaves out what cannot be evaluated.
Matrices entry_matrices(Arena *arena, const struct SpirvEntry *entry);
