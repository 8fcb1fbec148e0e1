// Buffers that are no longer in use. Allocating takes milliseconds, and the next experiment mostly wants the
// same sizes.
#include <string.h>

#include "gpu/internal.h"

static GpuBuffer *remove_spare(Gpu *gpu, size_t index) {
    GpuBuffer *buffer = gpu->spares[index];
    gpu->spare_count--;
    memmove(&gpu->spares[index], &gpu->spares[index + 1], (gpu->spare_count - index) * sizeof(GpuBuffer *));
    return buffer;
}

GpuBuffer *spares_take(Gpu *gpu, const GpuBuffer *like) {
    for (size_t i = 0; i < gpu->spare_count; i++) {
        const GpuBuffer *spare = gpu->spares[i];
        if (spare->size == like->size && spare->start == like->start && spare->usage == like->usage) {
            return remove_spare(gpu, i);
        }
    }
    return NULL;
}

void spares_add(Gpu *gpu, GpuBuffer *buffer) {
    if (gpu->spare_count == COUNT_OF(gpu->spares)) {
        buffer_free(gpu, remove_spare(gpu, 0));
    }
    gpu->spares[gpu->spare_count++] = buffer;
}

void spares_trim(Gpu *gpu, uint64_t allocated_bytes) {
    while (gpu->spare_count && gpu->allocated_bytes > allocated_bytes) {
        buffer_free(gpu, remove_spare(gpu, 0));
    }
}
