// Buffers, and their contents on the way to and from the host.
#include "base/text.h"
#include "gpu/internal.h"

typedef struct {
    VkBufferUsageFlags usage;
    VkMemoryPropertyFlags required, preferred;
    bool guarded;
} BufferKind;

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

static bool allocate(Gpu *gpu, GpuBuffer *buffer, BufferKind kind, Error *error) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = allocated_size(buffer),
        .usage = kind.usage,
    };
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
        .memoryTypeIndex = memory_type(gpu, requirements.memoryTypeBits, kind.required, kind.preferred),
    };
    return VULKAN_CREATE(error, &buffer->memory, vkAllocateMemory, gpu->device, &allocation) &&
           VULKAN(error, vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0) &&
           (!(kind.required & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) ||
            VULKAN(error, vkMapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped));
}

static GpuBuffer *create(Gpu *gpu, uint64_t size, BufferKind kind, Error *error) {
    GpuBuffer wanted = {
        .usage = kind.usage, .start = kind.guarded ? guarded_start(gpu, size) : 0, .size = size};
    GpuBuffer *buffer = spares_take(gpu, &wanted);
    if (buffer) {
        return buffer;
    }
    buffer = arena_copy(&gpu->arena, &wanted, sizeof wanted);
    if (!memory_claim(gpu, allocated_size(buffer), error) || !allocate(gpu, buffer, kind, error)) {
        error_prefix(error, "cannot make a buffer of %s: ", text_size(&gpu->arena, size));
        buffer_free(gpu, buffer);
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

GpuBuffer *gpu_buffer_create_guarded(Gpu *gpu, uint64_t size, GpuUses uses, Error *error) {
    BufferKind kind =
        local_kind(SHADER_USAGE | (uses & GPU_USE_SAMPLED ? VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT : 0) |
                   (uses & GPU_USE_STORAGE ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : 0) |
                   (uses & GPU_USE_ADDRESS ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0));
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

uint64_t gpu_buffer_address(const Gpu *gpu, const GpuBuffer *buffer) {
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer->handle};
    bool is_core = gpu->physical.api_version >= VK_API_VERSION_1_2;
    return (is_core ? vkGetBufferDeviceAddress : vkGetBufferDeviceAddressKHR)(gpu->device, &info) +
           buffer->start;
}

bool buffer_have_staging(Gpu *gpu, Error *error) {
    BufferKind kind = {
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .required = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        .preferred = VK_MEMORY_PROPERTY_HOST_CACHED_BIT, // uncached memory is very slow to read
    };
    gpu->staging = gpu->staging ? gpu->staging : create(gpu, GPU_CHUNK_BYTES, kind, error);
    return gpu->staging != NULL;
}

void gpu_buffer_destroy(Gpu *gpu, GpuBuffer *buffer) {
    if (buffer) {
        spares_add(gpu, buffer);
    }
}

void buffer_free(Gpu *gpu, GpuBuffer *buffer) {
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

static GpuChunk chunk_at(const Gpu *gpu, uint64_t offset, uint64_t end) {
    return (GpuChunk){gpu->staging->mapped, offset, (size_t)MIN_OF(end - offset, (uint64_t)GPU_CHUNK_BYTES)};
}

static bool repeat_start(Gpu *gpu, GpuBuffer *buffer, uint64_t bytes, Error *error) {
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    for (; bytes < buffer->size; bytes *= 2) {
        record_copy(gpu, buffer, buffer,
                    (VkBufferCopy){.dstOffset = bytes, .size = MIN_OF(bytes, buffer->size - bytes)});
    }
    return gpu_submit(gpu, NULL, error);
}

bool gpu_buffer_write(Gpu *gpu, GpuBuffer *buffer, uint64_t period, GpuChunkVisitor produce, void *context,
                      Error *error) {
    enum { WORTH_A_COPY = 256 << 10 };
    uint64_t sent = period ? MIN_OF((WORTH_A_COPY / period + 1) * period, buffer->size) : buffer->size;
    bool ok = buffer_have_staging(gpu, error);
    for (uint64_t offset = 0; ok && offset < sent; offset += GPU_CHUNK_BYTES) {
        GpuChunk chunk = chunk_at(gpu, offset, sent);
        ok = produce(context, chunk, error) &&
             copy_now(gpu, buffer, gpu->staging, (VkBufferCopy){.dstOffset = offset, .size = chunk.size},
                      error);
    }
    return ok && (sent == buffer->size || repeat_start(gpu, buffer, sent, error));
}

bool gpu_buffer_read(Gpu *gpu, GpuBuffer *buffer, GpuChunkVisitor consume, void *context, Error *error) {
    bool ok = buffer_have_staging(gpu, error);
    for (uint64_t offset = 0; ok && offset < buffer->size; offset += GPU_CHUNK_BYTES) {
        GpuChunk chunk = chunk_at(gpu, offset, buffer->size);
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
