// The device's memory, which buffers and images share.
#include "gpu/internal.h"

// Types are listed best first, and the specification promises one with what is required.
uint32_t memory_type(const Gpu *gpu, uint32_t allowed, VkMemoryPropertyFlags required,
                     VkMemoryPropertyFlags preferred) {
    const VkPhysicalDeviceMemoryProperties *memory = &gpu->physical.memory;
    uint32_t fallback = UINT32_MAX;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = memory->memoryTypes[i].propertyFlags;
        if (!(allowed >> i & 1) || (required & ~flags)) {
            continue;
        }
        if (!(preferred & ~flags)) {
            return i;
        }
        fallback = MIN_OF(fallback, i);
    }
    return fallback;
}

bool memory_claim(Gpu *gpu, uint64_t bytes, Error *error) {
    uint64_t heap_bytes = gpu_info(gpu)->limits.memory_bytes;
    gpu->allocated_bytes += bytes;
    // Other programs use the device's memory too, so spares must not be what makes it run out.
    spares_trim(gpu, MIN_OF(heap_bytes / 8, (uint64_t)1 << 30));
    // Some drivers would spill into the host's memory instead, and the times would be those of the bus.
    return (bytes <= gpu->physical.max_allocation_bytes && gpu->allocated_bytes <= heap_bytes) ||
           FAIL(error, EXIT_DEVICE_FAILED, "the device is out of memory; use smaller buffers");
}
