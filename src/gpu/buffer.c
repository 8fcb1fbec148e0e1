// Buffers, and their contents on the way to and from the host.
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"

typedef struct {
    VkBufferUsageFlags usage;
    VkMemoryPropertyFlags required, preferred;
    bool guarded;
} BufferKind;

// vkCmdFillBuffer fills whole words.
static uint64_t whole_words(uint64_t size) {
    return (size + 3) / 4 * 4;
}

static uint64_t allocated_size(const GpuBuffer *buffer) {
    return buffer->start + whole_words(buffer->size) + (buffer->start ? GPU_GUARD_BYTES : 0);
}

// A power of two that is the buffer's size or a GPU's largest page, so that the contents lie in pages and
// cache sets as they would at the start of the allocation.
static uint64_t guarded_start(const Gpu *gpu, uint64_t size) {
    enum { LARGEST_PAGE = 2 << 20 };
    uint64_t start = GPU_GUARD_BYTES;
    while (start < size && start < LARGEST_PAGE) {
        start *= 2;
    }
    return allocated_size(&(GpuBuffer){.start = start, .size = size}) <= gpu->physical.max_allocation_bytes
               ? start
               : 0;
}

// Types are listed best first, and the specification promises one with what is required.
static uint32_t memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed,
                            BufferKind kind) {
    uint32_t fallback = UINT32_MAX;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = memory->memoryTypes[i].propertyFlags;
        if (!(allowed >> i & 1) || (kind.required & ~flags)) {
            continue;
        }
        if (!(kind.preferred & ~flags)) {
            return i;
        }
        fallback = MIN_OF(fallback, i);
    }
    return fallback;
}

static bool allocate(Gpu *gpu, GpuBuffer *buffer, BufferKind kind, Error *error) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = allocated_size(buffer),
        .usage = kind.usage,
    };
    // Some drivers would spill into the host's memory instead, and the times would be those of the bus.
    if (info.size > gpu->physical.max_allocation_bytes ||
        gpu->allocated_bytes > gpu_info(gpu)->limits.memory_bytes) {
        return FAIL(error, EXIT_DEVICE_FAILED, "the device is out of memory; use smaller buffers");
    }
    if (!VULKAN_CREATE(error, &buffer->handle, vkCreateBuffer, gpu->device, &info)) {
        return false;
    }
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &requirements);
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = kind.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &addressed : NULL,
        .allocationSize = requirements.size,
        .memoryTypeIndex = memory_type(&gpu->physical.memory, requirements.memoryTypeBits, kind),
    };
    return VULKAN_CREATE(error, &buffer->memory, vkAllocateMemory, gpu->device, &allocation) &&
           VULKAN(error, vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0) &&
           (!(kind.required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) ||
            VULKAN(error, vkMapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped));
}

static GpuBuffer *create(Gpu *gpu, uint64_t size, BufferKind kind, Error *error) {
    GpuBuffer *buffer = ARENA_NEW(&gpu->arena, GpuBuffer, 1);
    buffer->size = size;
    buffer->start = kind.guarded ? guarded_start(gpu, size) : 0;
    gpu->allocated_bytes += allocated_size(buffer);
    if (!allocate(gpu, buffer, kind, error)) {
        error_prefix(error, "cannot make a buffer of %s: ", text_size(&gpu->arena, size));
        gpu_buffer_destroy(gpu, buffer);
        return NULL;
    }
    return buffer;
}

static BufferKind local_kind(VkBufferUsageFlags usage) {
    return (BufferKind){
        .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .required = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    };
}

GpuBuffer *buffer_create_local(Gpu *gpu, uint64_t size, VkBufferUsageFlags usage, Error *error) {
    return create(gpu, size, local_kind(usage), error);
}

#define SHADER_USAGE                                                           \
    (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | \
     VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT)

GpuBuffer *gpu_buffer_create(Gpu *gpu, uint64_t size, Error *error) {
    return buffer_create_local(gpu, size, SHADER_USAGE, error);
}

GpuBuffer *gpu_buffer_create_guarded(Gpu *gpu, uint64_t size, Error *error) {
    BufferKind kind = local_kind(SHADER_USAGE);
    kind.guarded = true;
    GpuBuffer *buffer = create(gpu, size, kind, error);
    if (buffer && !gpu_guards_fill(gpu, buffer, 0, error)) {
        gpu_buffer_destroy(gpu, buffer);
        return NULL;
    }
    return buffer;
}

bool gpu_buffer_is_guarded(const GpuBuffer *buffer) {
    return buffer->start > 0;
}

static bool have_staging(Gpu *gpu, Error *error) {
    BufferKind kind = {
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .required = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        .preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT, // uncached memory is very slow to read
    };
    gpu->staging = gpu->staging ? gpu->staging : create(gpu, GPU_CHUNK_BYTES, kind, error);
    return gpu->staging != NULL;
}

void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer) {
    if (buffer && !gpu->stuck) {
        gpu->allocated_bytes -= allocated_size(buffer);
        vkDestroyBuffer(gpu->device, buffer->handle, NULL);
        vkFreeMemory(gpu->device, buffer->memory, NULL);
    }
}

static void record_copy(Gpu *gpu, GpuBuffer *to, const GpuBuffer *from, VkBufferCopy region) {
    region.srcOffset += from->start;
    region.dstOffset += to->start;
    record_full_barrier(gpu);
    vkCmdCopyBuffer(gpu->commands, from->handle, to->handle, 1, &region);
}

void gpu_record_copy(Gpu *gpu, GpuBuffer *to, const GpuBuffer *from) {
    record_copy(gpu, to, from, (VkBufferCopy){.size = to->size});
}

void buffer_record_fill(Gpu *gpu, const GpuBuffer *buffer, uint32_t word) {
    vkCmdFillBuffer(gpu->commands, buffer->handle, buffer->start, whole_words(buffer->size), word);
}

void gpu_record_fill(Gpu *gpu, GpuBuffer *buffer, uint32_t word) {
    record_full_barrier(gpu);
    buffer_record_fill(gpu, buffer, word);
}

static bool copy_now(Gpu *gpu, GpuBuffer *to, const GpuBuffer *from, VkBufferCopy region, Error *error) {
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    record_copy(gpu, to, from, region);
    return gpu_submit(gpu, NULL, error);
}

static GpuChunk chunk_at(const Gpu *gpu, const GpuBuffer *buffer, uint64_t offset) {
    return (GpuChunk){gpu->staging->mapped, offset,
                      (size_t)MIN_OF(buffer->size - offset, (uint64_t)GPU_CHUNK_BYTES)};
}

bool gpu_buffer_write(Gpu *gpu, GpuBuffer *buffer, GpuChunkVisitor produce, void *context, Error *error) {
    bool ok = have_staging(gpu, error);
    for (uint64_t offset = 0; ok && offset < buffer->size; offset += GPU_CHUNK_BYTES) {
        GpuChunk chunk = chunk_at(gpu, buffer, offset);
        ok = produce(context, chunk, error) &&
             copy_now(gpu, buffer, gpu->staging, (VkBufferCopy){.dstOffset = offset, .size = chunk.size},
                      error);
    }
    return ok;
}

bool gpu_buffer_read(Gpu *gpu, GpuBuffer *buffer, GpuChunkVisitor consume, void *context, Error *error) {
    bool ok = have_staging(gpu, error);
    for (uint64_t offset = 0; ok && offset < buffer->size; offset += GPU_CHUNK_BYTES) {
        GpuChunk chunk = chunk_at(gpu, buffer, offset);
        ok = copy_now(gpu, gpu->staging, buffer, (VkBufferCopy){.srcOffset = offset, .size = chunk.size},
                      error) &&
             consume(context, chunk, error);
    }
    return ok;
}

bool gpu_buffer_fill(Gpu *gpu, GpuBuffer *buffer, uint32_t word, Error *error) {
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    gpu_record_fill(gpu, buffer, word);
    return gpu_submit(gpu, NULL, error);
}

// In staging, the zone before a buffer is followed by the zone after it. They are copied, since a fill could
// not start at the end of a buffer of odd size.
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

bool gpu_guards_fill(Gpu *gpu, GpuBuffer *buffer, uint32_t word, Error *error) {
    if (!gpu_buffer_is_guarded(buffer)) {
        return true;
    }
    if (!have_staging(gpu, error)) {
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
    if (!have_staging(gpu, error) || !copy_guards(gpu, buffer, false, error)) {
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
