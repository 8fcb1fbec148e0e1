// The Vulkan layer under which `capture` and `apply` run a program. It lives in somebody else's process, so
// it never ends it, never waits for the GPU, and goes on without whatever it fails to allocate.
#pragma once

#include "handle_map.h"
#include "log.h"
#include "next_calls.h"

#define MOST_FAMILIES 32

typedef enum {
    ROLE_NONE, // the program calls the driver directly
    ROLE_CAPTURE,
    ROLE_APPLY,
} DeviceRole;

typedef struct Device {
    VkDevice handle;
    VkPhysicalDevice physical;
    DeviceCalls next;
    const InstanceCalls *instance;
    DeviceRole role;
    bool is_inherited; // through fork: its work is the parent's

    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties families[MOST_FAMILIES];
    uint32_t robustness; // KERNEL_ROBUST and KERNEL_ROBUST_2, by its features
    uint32_t id;         // in the log
    const char *flaw;    // why the layer may add no commands, nor memory for them; usually null

    // Over adding to the next maps, and over names. A forked child could find a static one taken for ever.
    pthread_mutex_t lock;
    HandleMap codes, modules;            // ModuleCode by hash, and by handle
    HandleMap kernels;                   // Kernel by hash
    HandleMap pipelines, shader_objects; // a Kernel when capturing, else a TwinSet
    HandleMap pools, command_buffers;
    HandleMap held_layouts;

    struct Profile *profile;
    struct Saving *saving;
} Device;

// Of a device, or of one of its queues or command buffers.
Device *device_of(const void *dispatchable);

const char *layer_capture_folder(void); // null unless the process is being captured

// A function that stands in for Vulkan's, and for its KHR twin. Each file has a table that ends in zeros.
typedef struct {
    const char *name; // without "vk"
    PFN_vkVoidFunction function;
} Hook;

#define HOOK(name, function) \
    { #name, (PFN_vkVoidFunction)(function) }

const void *chain_find(const void *chain, VkStructureType type);

// For the end of the process, when the holder may be this very thread: false after a few seconds.
bool lock_soon(pthread_mutex_t *lock);

typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped; // coherent
} HostBuffer;

// A target for copies, which the host reads. On failure nothing is left.
bool host_buffer_create(const Device *device, VkDeviceSize bytes, HostBuffer *buffer);
void host_buffer_destroy(const Device *device, HostBuffer *buffer); // a zeroed one too
uint64_t host_buffer_heap_bytes(const Device *device);              // of the heap that such buffers come from

// All earlier commands and their writes come before all later ones.
void record_full_barrier(const Device *device, VkCommandBuffer commands);
