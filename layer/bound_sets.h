// The descriptors that a command buffer has bound or pushed for compute.
#pragma once

#include "commands.h"
#include "descriptors.h"
#include "kernels.h"

// What one binding of a module finds.
typedef struct {
    const char *flaw; // "is in a descriptor buffer"; with one, all else is null
    const SetBinding *layout;
    const Descriptor *descriptors;
    const VkSampler *samplers; // immutable ones, or null
    const uint32_t *offsets;   // dynamic ones, or null
} BoundBinding;

BoundBinding bound_binding(const CommandBuffer *commands, Slot slot);
uint32_t bound_count(BoundBinding bound, const Binding *binding); // of the descriptors that it can reach

uint64_t bound_sizes_hash(const CommandBuffer *commands, const Kernel *kernel);

void bound_sets_free(CommandBuffer *commands); // when it is reset or freed

extern const Hook bound_set_hooks[];
