#include "commands.h"

#include <stdlib.h>

#include "bound_sets.h"
#include "profile.h"

// Vulkan allows whatever leads here only when the command buffer is not running.
static void reset(CommandBuffer *commands) {
    if (!commands) {
        return;
    }
    profile_reset(commands);
    bound_sets_free(commands);
    free(commands->secondaries.items);
    *commands = (CommandBuffer){commands->handle, commands->device, commands->pool, commands->place};
}

static void forget(CommandBuffer *commands) {
    CommandPool *pool = commands->pool;
    CommandBuffer *last = pool->buffers.items[--pool->buffers.count];
    pool->buffers.items[commands->place] = last;
    last->place = commands->place;
    reset(commands);
    map_take(&commands->device->command_buffers, KEY(commands->handle));
    free(commands);
}

static void pool_free(void *value) {
    CommandPool *pool = value;
    while (pool->buffers.count) {
        forget(pool->buffers.items[pool->buffers.count - 1]);
    }
    free(pool->buffers.items);
    free(pool);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pool(VkDevice handle, const VkCommandPoolCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkCommandPool *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreateCommandPool(handle, info, allocator, made);
    CommandPool *pool = result == VK_SUCCESS ? LAYER_NEW(CommandPool, 1) : NULL;
    if (!pool) {
        return result;
    }
    if (info->queueFamilyIndex < MOST_FAMILIES) {
        pool->family = device->families[info->queueFamilyIndex];
    }
    pool->flaw = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT ? "its commands are protected"
                 : !pool->family.timestampValidBits                 ? "its queue has no timestamps"
                                                                    : device->flaw;
    if (!map_put(&device->pools, KEY(*made), pool)) {
        free(pool);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL reset_pool(VkDevice handle, VkCommandPool pool_handle,
                                                 VkCommandPoolResetFlags flags) {
    Device *device = device_of(handle);
    const CommandPool *pool = map_find(&device->pools, KEY(pool_handle));
    for (size_t i = 0; pool && i < pool->buffers.count; i++) {
        reset(pool->buffers.items[i]);
    }
    return device->next.ResetCommandPool(handle, pool_handle, flags);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice handle, VkCommandPool pool_handle,
                                               const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    CommandPool *pool = map_take(&device->pools, KEY(pool_handle));
    if (pool) {
        pool_free(pool);
    }
    device->next.DestroyCommandPool(handle, pool_handle, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_buffers(VkDevice handle,
                                                       const VkCommandBufferAllocateInfo *info,
                                                       VkCommandBuffer *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.AllocateCommandBuffers(handle, info, made);
    CommandPool *pool = result == VK_SUCCESS ? map_find(&device->pools, KEY(info->commandPool)) : NULL;
    for (uint32_t i = 0; pool && i < info->commandBufferCount; i++) {
        CommandBuffer blank = {made[i], device, pool, pool->buffers.count};
        CommandBuffer *commands = layer_copy(&blank, sizeof blank);
        if (commands && LAYER_ADD(&pool->buffers, commands)) {
            map_put(&device->command_buffers, KEY(made[i]), commands);
        } else {
            free(commands);
        }
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL free_buffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                               const VkCommandBuffer *handles) {
    Device *device = device_of(handle);
    for (uint32_t i = 0; i < count; i++) {
        CommandBuffer *commands = command_buffer_of(device, handles[i]);
        if (commands) {
            forget(commands);
        }
    }
    device->next.FreeCommandBuffers(handle, pool, count, handles);
}

static VKAPI_ATTR VkResult VKAPI_CALL begin_buffer(VkCommandBuffer handle,
                                                   const VkCommandBufferBeginInfo *info) {
    Device *device = device_of(handle);
    reset(command_buffer_of(device, handle));
    return device->next.BeginCommandBuffer(handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL reset_buffer(VkCommandBuffer handle, VkCommandBufferResetFlags flags) {
    Device *device = device_of(handle);
    reset(command_buffer_of(device, handle));
    return device->next.ResetCommandBuffer(handle, flags);
}

void commands_close(Device *device) {
    map_clear(&device->pools, pool_free);
    map_clear(&device->command_buffers, NULL);
}

const Hook command_hooks[] = {
    HOOK(CreateCommandPool, create_pool),   HOOK(ResetCommandPool, reset_pool),
    HOOK(DestroyCommandPool, destroy_pool), HOOK(AllocateCommandBuffers, allocate_buffers),
    HOOK(FreeCommandBuffers, free_buffers), HOOK(BeginCommandBuffer, begin_buffer),
    HOOK(ResetCommandBuffer, reset_buffer), {0}};
