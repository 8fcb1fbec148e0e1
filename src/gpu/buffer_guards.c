// The zones on either side of a buffer, which catch stray writes.
#include <string.h>

#include "gpu/internal.h"

// In staging, the zone before a buffer is followed by the zone after it.
static bool copy_guards(Gpu *gpu, GpuBuffer *buffer, bool to_buffer, Error *error) {
    const uint64_t starts[] = {buffer->start - GPU_GUARD_BYTES, buffer->start + buffer->size};
    VkBufferCopy zones[COUNT_OF(starts)];
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        uint64_t staged = i * GPU_GUARD_BYTES;
        zones[i] =
            (VkBufferCopy){to_buffer ? staged : starts[i], to_buffer ? starts[i] : staged, GPU_GUARD_BYTES};
    }
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    record_full_barrier(gpu);
    vkCmdCopyBuffer(gpu->commands, (to_buffer ? gpu->staging : buffer)->handle,
                    (to_buffer ? buffer : gpu->staging)->handle, COUNT_OF(zones), zones);
    return gpu_submit(gpu, NULL, error);
}

enum { GUARD_WORDS = GPU_GUARD_BYTES / sizeof(uint32_t) };

static bool fill_guards_on_device(Gpu *gpu, const GpuBuffer *buffer, uint32_t word, Error *error) {
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    record_full_barrier(gpu);
    vkCmdFillBuffer(gpu->commands, buffer->handle, buffer->start - GPU_GUARD_BYTES, GPU_GUARD_BYTES, word);
    vkCmdFillBuffer(gpu->commands, buffer->handle, buffer->start + buffer->size, GPU_GUARD_BYTES, word);
    return gpu_submit(gpu, NULL, error);
}

bool gpu_guards_fill(Gpu *gpu, GpuBuffer *buffer, uint32_t word, Error *error) {
    if (!gpu_buffer_is_guarded(buffer)) {
        return true;
    }
    if (buffer->size % sizeof word == 0) { // a fill can start only at a whole word
        return fill_guards_on_device(gpu, buffer, word, error);
    }
    if (!buffer_have_staging(gpu, error)) {
        return false;
    }
    uint32_t *words = gpu->staging->mapped;
    for (size_t i = 0; i < 2 * GUARD_WORDS; i++) {
        words[i] = word;
    }
    return copy_guards(gpu, buffer, true, error);
}

bool gpu_guards_inspect(Gpu *gpu, GpuBuffer *buffer, uint32_t word, GpuBreach *breach, Error *error) {
    *breach = (GpuBreach){0};
    if (!gpu_buffer_is_guarded(buffer)) {
        return true;
    }
    if (!buffer_have_staging(gpu, error) || !copy_guards(gpu, buffer, false, error)) {
        return false;
    }
    const uint8_t *bytes = gpu->staging->mapped;
    bool is_intact = memcmp(bytes, &word, sizeof word) == 0 &&
                     memcmp(bytes, bytes + sizeof word, 2 * GPU_GUARD_BYTES - sizeof word) == 0;
    for (size_t i = 0; !is_intact && i < GPU_GUARD_BYTES; i++) {
        uint8_t expected = (uint8_t)(word >> i % sizeof word * 8);
        breach->before = bytes[i] != expected && !breach->before ? GPU_GUARD_BYTES - i : breach->before;
        breach->after = bytes[GPU_GUARD_BYTES + i] != expected ? i + 1 : breach->after;
    }
    return true;
}
