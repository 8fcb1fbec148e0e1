#include "host.h"

#include <stdlib.h>
#include <string.h>

VkDeviceMemory memory_new(Host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                          const void *next) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(host->physical, &kinds);
    for (uint32_t i = 0; i < kinds.memoryTypeCount; i++) {
        if (needs.memoryTypeBits >> i & 1 &&
            (kinds.memoryTypes[i].propertyFlags & properties) == properties) {
            VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs.size, i};
            VkDeviceMemory memory;
            CHECK(vkAllocateMemory(host->device, &info, NULL, &memory));
            host_own(host, VK_OBJECT_TYPE_DEVICE_MEMORY, memory);
            return memory;
        }
    }
    fail(host->scene, "no type of memory fits");
}

// The buffer does not start where its memory does.
static uint32_t *bind_and_map(Host *host, VkBuffer buffer, bool addressed) {
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, buffer, &needs);
    needs.size += needs.alignment;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkDeviceMemory memory =
        memory_new(host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                   addressed ? &flags : NULL);
    CHECK(vkBindBufferMemory(host->device, buffer, memory, needs.alignment));
    void *mapped;
    CHECK(vkMapMemory(host->device, memory, needs.alignment, VK_WHOLE_SIZE, 0, &mapped));
    return mapped;
}

Range buffer_new(Host *host, uint32_t count, VkBufferUsageFlags usage) {
    uint32_t *expected = calloc(count, sizeof *expected);
    if (!expected || host->buffer_count == COUNT_OF(host->buffers)) {
        fail(host->scene, "there is no room for a buffer");
    }
    Buffer *buffer = &host->buffers[host->buffer_count++];
    *buffer = (Buffer){.count = count, .expected = expected};
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = count * sizeof(uint32_t),
                               .usage = usage};
    CHECK(vkCreateBuffer(host->device, &info, NULL, &buffer->handle));
    buffer->words = bind_and_map(host, buffer->handle, usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    uint32_t state = hash_text(host->scene) + host->buffer_count;
    for (uint32_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        buffer->words[i] = expected[i] = state ^ state >> 16;
    }
    return (Range){buffer, 0, count};
}

Range storage_new(Host *host, uint32_t count) {
    return buffer_new(host, count, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
}

Range range_part(Range range, uint32_t first, uint32_t count) {
    return (Range){range.buffer, range.first + first, count};
}

uint32_t *range_expected(Range range) {
    return range.buffer->expected + range.first;
}

void range_write(Range range, const void *words) {
    memcpy(range.buffer->words + range.first, words, range.count * sizeof(uint32_t));
    memmove(range_expected(range), words, range.count * sizeof(uint32_t));
}

VkDescriptorBufferInfo range_info(Range range) {
    bool to_the_end = range.first + range.count == range.buffer->count;
    return (VkDescriptorBufferInfo){range.buffer->handle, range.first * sizeof(uint32_t),
                                    to_the_end ? VK_WHOLE_SIZE : range.count * sizeof(uint32_t)};
}
