#include "staging.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LARGEST_TEXEL 16
#define LEAST_ROOM ((uint64_t)256 << 20) // however small the budget, since equal data costs it nothing

uint64_t staging_reserve(Staging *staging, uint64_t bytes) {
    uint64_t place = (staging->end + LARGEST_TEXEL - 1) / LARGEST_TEXEL * LARGEST_TEXEL;
    uint64_t used = place % STAGING_CHUNK_BYTES;
    place += used && used + bytes > STAGING_CHUNK_BYTES ? STAGING_CHUNK_BYTES - used : 0;
    staging->end = place + bytes;
    for (uint64_t i = place / STAGING_CHUNK_BYTES;
         i < STAGING_MOST_CHUNKS && i * STAGING_CHUNK_BYTES < staging->end; i++) {
        staging->sizes[i] = MIN_OF(staging->end - i * STAGING_CHUNK_BYTES, STAGING_CHUNK_BYTES);
    }
    return place;
}

uint64_t staging_bytes(const Staging *staging) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < STAGING_MOST_CHUNKS; i++) {
        bytes += staging->sizes[i];
    }
    return bytes;
}

static uint64_t host_bytes;

// A container that passes its limit is killed, whatever the machine has.
static void find_host_bytes(void) {
    host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const char *limits[] = {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        char text[32];
        FILE *file = fopen(limits[i], "re");
        uint64_t limit = file && fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
        host_bytes = limit ? MIN_OF(host_bytes, limit) : host_bytes;
        if (file) {
            fclose(file);
        }
    }
}

// Most of the memory, and of the number of allocations, is left to the program.
bool staging_has_room(const Device *device, uint64_t bytes) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_host_bytes);
    const Saving *saving = device->saving;
    uint64_t room = MAX_OF(2 * MIN_OF(saving->budget, host_bytes), LEAST_ROOM); // for before and after
    room = MIN_OF(room, MIN_OF(host_bytes / 4, host_buffer_heap_bytes(device) / 2));
    return saving->staged_bytes + bytes <= room &&
           saving->staging_allocations < MIN_OF(device->properties.limits.maxMemoryAllocationCount / 8, 2048);
}

bool staging_allocate(Device *device, Staging *staging) {
    if (staging->end > STAGING_MOST_CHUNKS * STAGING_CHUNK_BYTES) {
        return false;
    }
    for (size_t i = 0; i < STAGING_MOST_CHUNKS && staging->sizes[i]; i++) {
        if (!host_buffer_create(device, staging->sizes[i], &staging->chunks[i])) {
            return false;
        }
        device->saving->staged_bytes += staging->sizes[i];
        device->saving->staging_allocations++;
    }
    return true;
}

void staging_free(Device *device, Staging *staging) {
    for (size_t i = 0; i < STAGING_MOST_CHUNKS && staging->chunks[i].buffer; i++) {
        host_buffer_destroy(device, &staging->chunks[i]);
        device->saving->staged_bytes -= staging->sizes[i];
        device->saving->staging_allocations--;
    }
}

uint8_t *staging_at(const Staging *staging, uint64_t place) {
    return (uint8_t *)staging->chunks[place / STAGING_CHUNK_BYTES].mapped + place % STAGING_CHUNK_BYTES;
}

Bytes staging_part(const Staging *staging, uint64_t place, uint64_t bytes) {
    return (Bytes){staging_at(staging, place),
                   MIN_OF(bytes, STAGING_CHUNK_BYTES - place % STAGING_CHUNK_BYTES)};
}

void staging_record_buffer(const Staging *staging, const CommandBuffer *commands, BufferRange from,
                           uint64_t place) {
    for (uint64_t done = 0; done < from.bytes;) {
        uint64_t at = place + done;
        VkBufferCopy region = {from.offset + done, at % STAGING_CHUNK_BYTES,
                               staging_part(staging, at, from.bytes - done).size};
        commands->device->next.CmdCopyBuffer(commands->handle, from.buffer,
                                             staging->chunks[at / STAGING_CHUNK_BYTES].buffer, 1, &region);
        done += region.size;
    }
}

static void record_transition(const CommandBuffer *commands, const ImageView *view, VkImageLayout from,
                              VkImageLayout to) {
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = view->image,
                                    .subresourceRange = view->range};
    barrier.subresourceRange.aspectMask = view->barrier_aspects;
    if (from != to) {
        commands->device->next.CmdPipelineBarrier(commands->handle, all, all, 0, 0, NULL, 0, NULL, 1,
                                                  &barrier);
    }
}

void staging_record_image(const Staging *staging, const CommandBuffer *commands, const ImageView *from,
                          VkImageLayout layout, uint32_t skipped, uint64_t place) {
    VkImageLayout copying = layout == VK_IMAGE_LAYOUT_GENERAL ? layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageSubresourceRange *range = &from->range;
    record_transition(commands, from, layout, copying);
    for (uint32_t number = skipped; number < from->shape.levels; number++) {
        ImageLevel level = image_level(&from->shape, number);
        VkBufferImageCopy region = {
            .bufferOffset = place % STAGING_CHUNK_BYTES,
            .imageSubresource = {range->aspectMask, range->baseMipLevel + number, range->baseArrayLayer,
                                 range->layerCount},
            .imageExtent = {level.size[0], level.size[1], level.size[2]},
        };
        commands->device->next.CmdCopyImageToBuffer(commands->handle, from->image, copying,
                                                    staging->chunks[place / STAGING_CHUNK_BYTES].buffer, 1,
                                                    &region);
        place += level.count * texel_size(texel_info(from->shape.format));
    }
    record_transition(commands, from, copying, layout);
}
