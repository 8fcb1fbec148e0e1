// What a command buffer has bound and pushed, and what the layer has added to it.
#pragma once

#include "layer.h"

// One call of vkCmdDispatch or its kin.
typedef struct {
    uint32_t groups[3];
    uint32_t base[3];
    VkBuffer indirect; // else null
    VkDeviceSize indirect_offset;
} DispatchCall;

// What is bound for compute.
typedef struct {
    void *known;         // from the device's pipelines or shader objects; may be null
    VkPipeline original; // that the program bound
    VkPipeline actual;   // that or a twin; null while the driver has been given neither
    bool is_shader_object;
} BoundKernel;

typedef struct {
    uint64_t all, planned, replaced;
} DispatchCounts;

typedef struct {
    VkQueueFamilyProperties family;
    const char *flaw; // why the layer may add no commands: "its queue has no timestamps"; usually null
    LIST(struct CommandBuffer *) buffers;
} CommandPool;

// Vulkan lets one thread at a time record it, so only what a submission touches needs a lock.
typedef struct CommandBuffer {
    VkCommandBuffer handle;
    Device *device;
    CommandPool *pool;
    size_t place; // in its pool's list

    BoundKernel bound;
    DispatchCounts applied;
    union { // zeros where nothing was pushed
        uint8_t push[LAYER_MAX_PUSH_BYTES];
        uint64_t push_words[LAYER_MAX_PUSH_BYTES / sizeof(uint64_t)];
    };
    LIST(VkCommandBuffer) secondaries; // once for each time that it executes them
    struct Recording *recording;       // profile.c's
    struct BoundSets *sets;            // the snapshots'
} CommandBuffer;

// Null when the layer had no memory for it.
static inline CommandBuffer *command_buffer_of(Device *device, VkCommandBuffer handle) {
    return map_find(&device->command_buffers, KEY(handle));
}

void commands_close(Device *device);

extern const Hook command_hooks[];
