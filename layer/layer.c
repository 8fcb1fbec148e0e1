#include "layer.h"

#include <time.h>

const void *chain_find(const void *chain, VkStructureType type) {
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type) {
        link = link->pNext;
    }
    return link;
}

bool lock_soon(pthread_mutex_t *lock) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 3;
    return pthread_mutex_timedlock(lock, &deadline) == 0;
}

// Cached memory where there is some: the host reads any other a hundred times more slowly.
static uint32_t readable_memory_type(const Device *device, uint32_t allowed) {
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t found = UINT32_MAX;
    for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
        VkMemoryPropertyFlags flags = device->memory.memoryTypes[type].propertyFlags;
        if (allowed >> type & 1 && (flags & needed) == needed) {
            if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) {
                return type;
            }
            found = MIN_OF(found, type);
        }
    }
    return found;
}

uint64_t host_buffer_heap_bytes(const Device *device) {
    uint32_t type = readable_memory_type(device, UINT32_MAX);
    return type == UINT32_MAX ? 0
                              : device->memory.memoryHeaps[device->memory.memoryTypes[type].heapIndex].size;
}

bool host_buffer_create(const Device *device, VkDeviceSize bytes, HostBuffer *buffer) {
    const DeviceCalls *next = &device->next;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = bytes,
                               .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    *buffer = (HostBuffer){0};
    VkBuffer handle; // a failed call may leave anything in its result
    if (next->CreateBuffer(device->handle, &info, NULL, &handle) != VK_SUCCESS) {
        return false;
    }
    buffer->buffer = handle;
    VkMemoryRequirements needs;
    next->GetBufferMemoryRequirements(device->handle, handle, &needs);
    VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex = readable_memory_type(device, needs.memoryTypeBits)};
    VkDeviceMemory memory;
    if (allocation.memoryTypeIndex != UINT32_MAX &&
        next->AllocateMemory(device->handle, &allocation, NULL, &memory) == VK_SUCCESS) {
        buffer->memory = memory;
        if (next->BindBufferMemory(device->handle, handle, memory, 0) == VK_SUCCESS &&
            next->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped) == VK_SUCCESS) {
            return true;
        }
    }
    host_buffer_destroy(device, buffer);
    return false;
}

void host_buffer_destroy(const Device *device, HostBuffer *buffer) {
    device->next.DestroyBuffer(device->handle, buffer->buffer, NULL);
    device->next.FreeMemory(device->handle, buffer->memory, NULL);
    *buffer = (HostBuffer){0};
}

void record_full_barrier(const Device *device, VkCommandBuffer commands) {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    device->next.CmdPipelineBarrier(commands, all, all, 0, 1, &barrier, 0, NULL, 0, NULL);
}
