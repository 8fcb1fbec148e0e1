// Physical devices: what each is, and which one to use.
#pragma once

#include <volk.h>

#include "model/device.h"

typedef struct {
    uint32_t index;
    uint32_t timestamp_bits;
} QueueFamily;

typedef struct {
    VkPhysicalDevice handle;
    uint32_t api_version; // the lower of the instance's and the device's
    DeviceInfo info;

    LIST(VkExtensionProperties) extensions;
    VkPhysicalDeviceMemoryProperties memory;
    VkSubgroupFeatureFlags subgroup_operations; // in compute shaders
    uint32_t max_subgroups;                     // in a workgroup, when their size is required
    uint64_t max_allocation_bytes;
    VkPhysicalDeviceFloatControlsProperties float_controls;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR ray_tracing;

    QueueFamily families[QUEUE_KINDS]; // those that `info` has
} Physical;

typedef LIST(Physical) Physicals;

// Fails when there is none.
bool physical_list(Arena *arena, VkInstance instance, uint32_t api_version, Physicals *list, Error *error);

// `wanted` is an index, part of a name, or null for the best device.
bool physical_choose(Arena *arena, const Physicals *list, const char *wanted, size_t *chosen, Error *error);

bool physical_has_extension(const Physical *physical, const char *name);
void physical_query_properties(const Physical *physical, void *properties); // a structure with its type
