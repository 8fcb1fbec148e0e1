// The cooperative matrices that a device multiplies.
#pragma once

#include "gpu/physical.h"

// result = a × b + c, where a is m × k and b is k × n.
typedef struct {
    uint32_t m, n, k;
    const char *a, *b, *c, *result; // as MatrixType.component
    bool saturates, spans_workgroup;
    bool is_flexible; // any multiples of m, n and k will do
    uint32_t threads; // of the workgroup that a flexible shape spans
    bool is_nv;       // of VK_NV_cooperative_matrix
} MatrixShape;

typedef struct {
    bool is_known;
    LIST(MatrixShape) shapes;
    // Of VK_NV_cooperative_matrix2.
    uint32_t max_threads, max_dimension, reserved_shared_bytes;
} MatrixShapes;

// Only for a module that has matrices: a validation layer that predates them complains of the queries. The
// shapes stay unknown where the loader cannot pass those on.
bool matrix_shapes_read(Arena *arena, VkInstance instance, const Physical *physical, MatrixShapes *shapes,
                        Error *error);
