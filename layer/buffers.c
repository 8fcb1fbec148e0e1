#include "buffers.h"

#include <stdlib.h>

#define BINDABLE                                                                           \
    (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |             \
     VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | \
     VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)

typedef struct {
    uint32_t holds;
    bool is_due, has_allocator;
    VkAllocationCallbacks allocator;
} Lifetime;

typedef struct TrackedMemory {
    uint64_t serial;    // handles come again; this does not
    uintptr_t imported; // where the host has it; else 0
    Lifetime life;
} TrackedMemory;

typedef struct TrackedBuffer {
    VkBuffer handle;
    uint64_t serial;
    VkDeviceSize size;
    const char *flaw; // why it cannot be copied: "is sparse"; usually null
    VkDeviceMemory memory;
    uint64_t memory_serial;
    VkDeviceSize memory_offset;
    VkDeviceAddress address; // 0 until the program asks for it
    size_t place;            // then, among the addressed
    Lifetime life;
} TrackedBuffer;

// ---- Lifetimes, under the buffer lock

static TrackedBuffer *buffer_of_range(Saving *saving, BufferRange range) {
    TrackedBuffer *buffer = map_find(&saving->buffers, KEY(range.buffer));
    return buffer && buffer->serial == range.serial ? buffer : NULL;
}

static TrackedMemory *memory_of_buffer(Saving *saving, const TrackedBuffer *buffer) {
    TrackedMemory *memory = buffer ? map_find(&saving->memories, KEY(buffer->memory)) : NULL;
    return memory && memory->serial == buffer->memory_serial ? memory : NULL;
}

// Whether the object is to be destroyed now.
static bool life_ends(Lifetime *life, const VkAllocationCallbacks *allocator) {
    life->is_due = true;
    life->has_allocator = allocator != NULL;
    if (allocator) {
        life->allocator = *allocator;
    }
    return life->holds == 0;
}

static const VkAllocationCallbacks *allocator_of(const Lifetime *life) {
    return life->has_allocator ? &life->allocator : NULL;
}

BufferHold buffer_hold(Saving *saving, BufferRange range) {
    pthread_mutex_lock(&saving->buffer_lock);
    TrackedBuffer *buffer = buffer_of_range(saving, range);
    TrackedMemory *memory = memory_of_buffer(saving, buffer);
    if (memory) {
        buffer->life.holds++;
        memory->life.holds++;
    }
    pthread_mutex_unlock(&saving->buffer_lock);
    return (BufferHold){memory ? buffer : NULL, memory};
}

void buffer_release(Device *device, BufferHold hold) {
    if (!hold.buffer) {
        return;
    }
    VkDeviceMemory memory = hold.buffer->memory;
    pthread_mutex_lock(&device->saving->buffer_lock);
    bool ends_buffer = --hold.buffer->life.holds == 0 && hold.buffer->life.is_due;
    bool ends_memory = --hold.memory->life.holds == 0 && hold.memory->life.is_due;
    pthread_mutex_unlock(&device->saving->buffer_lock);
    if (ends_buffer) {
        device->next.DestroyBuffer(device->handle, hold.buffer->handle, allocator_of(&hold.buffer->life));
        free(hold.buffer);
    }
    if (ends_memory) {
        device->next.FreeMemory(device->handle, memory, allocator_of(&hold.memory->life));
        free(hold.memory);
    }
}

// ---- Memory

static VKAPI_ATTR VkResult VKAPI_CALL allocate_memory(VkDevice handle, const VkMemoryAllocateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkDeviceMemory *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.AllocateMemory(handle, info, allocator, made);
    if (result == VK_SUCCESS) {
        const VkImportMemoryHostPointerInfoEXT *import =
            chain_find(info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
        TrackedMemory memory = {++device->saving->last_serial,
                                import && import->handleType ? (uintptr_t)import->pHostPointer : 0};
        TRACK(&device->saving->memories, *made, memory);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL free_memory(VkDevice handle, VkDeviceMemory freed,
                                              const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    pthread_mutex_lock(&device->saving->buffer_lock);
    TrackedMemory *memory = map_take(&device->saving->memories, KEY(freed));
    bool is_now = !memory || life_ends(&memory->life, allocator);
    pthread_mutex_unlock(&device->saving->buffer_lock);
    if (is_now) {
        device->next.FreeMemory(handle, freed, allocator);
        free(memory);
    }
}

// ---- Buffers

typedef struct {
    VkBufferCreateInfo info;
    BufferUsage2 usage; // in its chain, if the program's starts with one
    const char *flaw;
} CopyableBuffer;

// A buffer that is shared with another API or process must be made as that made it.
static void make_copyable(const Saving *saving, const VkBufferCreateInfo *given, CopyableBuffer *buffer) {
    const BufferUsage2 *chained = chain_find(given->pNext, STRUCTURE_BUFFER_USAGE_2);
    const VkExternalMemoryBufferCreateInfo *external =
        chain_find(given->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO);
    uint64_t usage = chained ? chained->usage : given->usage;
    *buffer = (CopyableBuffer){*given};
    if (given->flags & (VK_BUFFER_CREATE_SPARSE_BINDING_BIT | VK_BUFFER_CREATE_PROTECTED_BIT)) {
        buffer->flaw = given->flags & VK_BUFFER_CREATE_PROTECTED_BIT ? "is protected" : "is sparse";
    } else if (usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT || !saving->budget) {
        return;
    } else if (!(usage & BINDABLE) ||
               (external &&
                external->handleTypes & ~(uint32_t)VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT) ||
               (chained && chained != given->pNext)) {
        buffer->flaw = "was made without TRANSFER_SRC usage, which cannot be added to it";
    } else if (chained) {
        buffer->usage = *chained;
        buffer->usage.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
        buffer->info.pNext = &buffer->usage;
    } else {
        buffer->info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    }
}

static VKAPI_ATTR void VKAPI_CALL foresee_buffer(VkDevice handle,
                                                 const VkDeviceBufferMemoryRequirements *asked,
                                                 VkMemoryRequirements2 *needs) {
    CopyableBuffer copyable;
    make_copyable(device_of(handle)->saving, asked->pCreateInfo, &copyable);
    VkDeviceBufferMemoryRequirements changed = {asked->sType, asked->pNext, &copyable.info};
    device_of(handle)->next.GetDeviceBufferMemoryRequirements(handle, &changed, needs);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice handle, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator, VkBuffer *made) {
    Device *device = device_of(handle);
    CopyableBuffer copyable;
    make_copyable(device->saving, info, &copyable);
    VkResult result = device->next.CreateBuffer(handle, &copyable.info, allocator, made);
    if (result == VK_SUCCESS) {
        TrackedBuffer buffer = {*made, ++device->saving->last_serial, info->size, copyable.flaw};
        TRACK(&device->saving->buffers, *made, buffer);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_buffer(VkDevice handle, VkBuffer destroyed,
                                                 const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    Saving *saving = device->saving;
    pthread_mutex_lock(&saving->buffer_lock);
    TrackedBuffer *buffer = map_take(&saving->buffers, KEY(destroyed));
    if (buffer && buffer->address) {
        TrackedBuffer *last = saving->addressed.items[--saving->addressed.count];
        last->place = buffer->place;
        saving->addressed.items[last->place] = last;
    }
    bool is_now = !buffer || life_ends(&buffer->life, allocator);
    pthread_mutex_unlock(&saving->buffer_lock);
    if (is_now) {
        device->next.DestroyBuffer(handle, destroyed, allocator);
        free(buffer);
    }
}

static void note_binding(Saving *saving, VkBuffer handle, VkDeviceMemory bound, VkDeviceSize offset) {
    pthread_mutex_lock(&saving->buffer_lock);
    TrackedBuffer *buffer = map_find(&saving->buffers, KEY(handle));
    const TrackedMemory *memory = map_find(&saving->memories, KEY(bound));
    if (buffer && memory) {
        buffer->memory = bound;
        buffer->memory_serial = memory->serial;
        buffer->memory_offset = offset;
    }
    pthread_mutex_unlock(&saving->buffer_lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_memory(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory,
                                                  VkDeviceSize offset) {
    Device *device = device_of(handle);
    VkResult result = device->next.BindBufferMemory(handle, buffer, memory, offset);
    if (result == VK_SUCCESS) {
        note_binding(device->saving, buffer, memory, offset);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_memory_2(VkDevice handle, uint32_t count,
                                                    const VkBindBufferMemoryInfo *binds) {
    Device *device = device_of(handle);
    VkResult result = device->next.BindBufferMemory2(handle, count, binds);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        note_binding(device->saving, binds[i].buffer, binds[i].memory, binds[i].memoryOffset);
    }
    return result;
}

static VkDeviceAddress note_address(Saving *saving, VkBuffer handle, VkDeviceAddress address) {
    pthread_mutex_lock(&saving->buffer_lock);
    TrackedBuffer *buffer = map_find(&saving->buffers, KEY(handle));
    if (buffer && address && !buffer->address && LAYER_ADD(&saving->addressed, buffer)) {
        buffer->address = address;
        buffer->place = saving->addressed.count - 1;
    }
    pthread_mutex_unlock(&saving->buffer_lock);
    return address;
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL get_address(VkDevice handle,
                                                         const VkBufferDeviceAddressInfo *info) {
    Device *device = device_of(handle);
    return note_address(device->saving, info->buffer, device->next.GetBufferDeviceAddress(handle, info));
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL get_address_ext(VkDevice handle,
                                                             const VkBufferDeviceAddressInfo *info) {
    Device *device = device_of(handle);
    return note_address(device->saving, info->buffer, device->next.GetBufferDeviceAddressEXT(handle, info));
}

BufferRange buffer_range(Saving *saving, VkBuffer handle, VkDeviceSize offset, VkDeviceSize range) {
    const TrackedBuffer *buffer = map_find(&saving->buffers, KEY(handle));
    if (!buffer || offset >= buffer->size) {
        return (BufferRange){0};
    }
    return (BufferRange){handle, buffer->serial, offset, MIN_OF(range, buffer->size - offset),
                         range >= buffer->size - offset};
}

// With the lock held.
static BufferPlace place_in(Saving *saving, const TrackedBuffer *buffer, VkDeviceSize offset,
                            VkDeviceSize bytes) {
    const TrackedMemory *memory = memory_of_buffer(saving, buffer);
    if (!memory) {
        return (BufferPlace){.flaw = buffer ? buffer->flaw : NULL};
    }
    return (BufferPlace){{buffer->handle, buffer->serial, offset, MIN_OF(bytes, buffer->size - offset)},
                         memory->imported ? 0 : memory->serial,
                         memory->imported + buffer->memory_offset,
                         buffer->address,
                         memory->imported != 0,
                         buffer->flaw};
}

BufferPlace buffer_place(Saving *saving, BufferRange range) {
    pthread_mutex_lock(&saving->buffer_lock);
    const TrackedBuffer *buffer = buffer_of_range(saving, range);
    BufferPlace place =
        place_in(saving, buffer && range.offset < buffer->size ? buffer : NULL, range.offset, range.bytes);
    pthread_mutex_unlock(&saving->buffer_lock);
    return place;
}

// Of buffers that share the address, the one that goes furthest.
BufferPlace buffer_at_address(Saving *saving, VkDeviceAddress address) {
    BufferPlace best = {0};
    pthread_mutex_lock(&saving->buffer_lock);
    LIST_EACH (TrackedBuffer *const, buffer, &saving->addressed) {
        VkDeviceSize offset = address - (*buffer)->address;
        BufferPlace place =
            place_in(saving, offset < (*buffer)->size ? *buffer : NULL, offset, VK_WHOLE_SIZE);
        if (place.range.bytes > best.range.bytes || (place.flaw && !best.range.bytes)) {
            best = place;
        }
    }
    pthread_mutex_unlock(&saving->buffer_lock);
    return best;
}

size_t buffers_with_addresses(Saving *saving, BufferPlace *places, size_t most, uint64_t most_bytes) {
    size_t count = 0;
    pthread_mutex_lock(&saving->buffer_lock);
    for (size_t i = saving->addressed.count; i-- > 0 && count < most;) {
        BufferPlace place = place_in(saving, saving->addressed.items[i], 0, VK_WHOLE_SIZE);
        if (place.range.bytes && place.range.bytes <= most_bytes && !place.flaw && !place.is_imported) {
            most_bytes -= place.range.bytes;
            places[count++] = place;
        }
    }
    pthread_mutex_unlock(&saving->buffer_lock);
    return count;
}

// ---- Views

static VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice handle, const VkBufferViewCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkBufferView *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreateBufferView(handle, info, allocator, made);
    if (result == VK_SUCCESS) {
        TexelView view = {buffer_range(device->saving, info->buffer, info->offset, info->range),
                          info->format};
        TRACK(&device->saving->texel_views, *made, view);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_view(VkDevice handle, VkBufferView view,
                                               const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    free(map_take(&device->saving->texel_views, KEY(view)));
    device->next.DestroyBufferView(handle, view, allocator);
}

void buffers_close(Saving *saving) {
    map_clear(&saving->texel_views, free);
    map_clear(&saving->buffers, free);
    map_clear(&saving->memories, free);
    free(saving->addressed.items);
}

const Hook buffer_hooks[] = {HOOK(AllocateMemory, allocate_memory),
                             HOOK(FreeMemory, free_memory),
                             HOOK(GetDeviceBufferMemoryRequirements, foresee_buffer),
                             HOOK(CreateBuffer, create_buffer),
                             HOOK(DestroyBuffer, destroy_buffer),
                             HOOK(BindBufferMemory, bind_memory),
                             HOOK(BindBufferMemory2, bind_memory_2),
                             HOOK(GetBufferDeviceAddress, get_address),
                             HOOK(GetBufferDeviceAddressEXT, get_address_ext),
                             HOOK(CreateBufferView, create_view),
                             HOOK(DestroyBufferView, destroy_view),
                             {0}};
