// The kernels of a capture: what each reads, and what the program calls it.
#pragma once

#include "recipe.h"
#include "spirv/interface.h"

#define MOST_ADDRESS_HINTS 16

// Addresses that a uniform block held the last time. The host cannot see those that it holds now.
typedef struct {
    VkDeviceAddress addresses[MOST_ADDRESS_HINTS];
    uint32_t count;
} AddressHints;

// All pipelines of one recipe_hash. It lasts as long as its device.
typedef struct {
    uint32_t id;
    uint64_t hash;         // LayerKernel's
    uint32_t flags;        // LayerKernel's
    char name[NAME_BYTES]; // from the program; may be empty
    Arena arena;
    const ShaderInterface *interface;        // null when there is no module that can be read
    uint8_t push_mask[LAYER_MAX_PUSH_BYTES]; // 0xff for each byte that the module may read
    uint32_t push_bytes;                     // up to the last of those
    uint64_t timed_early;                    // dispatches among their shapes' first; under the profile's lock
    uint64_t attempts;                       // at snapshots, likewise
    AddressHints hints;                      // likewise
} Kernel;

// Logs the build, and the kernel if it is new. Null when there is no memory.
Kernel *kernel_built(Device *device, const PipelineRecipe *recipe, LayerBuild build);

// A copy, since another thread may be changing it.
void kernel_name(Device *device, const Kernel *kernel, char name[NAME_BYTES]);

void kernels_close(Device *device);

extern const Hook name_hooks[];
