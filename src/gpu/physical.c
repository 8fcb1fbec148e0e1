#include "gpu/physical.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"

bool physical_has_extension(const Physical *physical, const char *name) {
    LIST_EACH (const VkExtensionProperties, extension, &physical->extensions) {
        if (text_equal(extension->extensionName, name)) {
            return true;
        }
    }
    return false;
}

static bool read_extensions(Arena *arena, Physical *physical, Error *error) {
    uint32_t count = 0;
    if (!VULKAN(error, vkEnumerateDeviceExtensionProperties, physical->handle, NULL, &count, NULL)) {
        return false;
    }
    physical->extensions.items = ARENA_NEW(arena, VkExtensionProperties, count);
    physical->extensions.count = count;
    return VULKAN(error, vkEnumerateDeviceExtensionProperties, physical->handle, NULL, &count,
                  physical->extensions.items);
}

// Of each kind, the first family with timestamps. Families without them count only when none has any.
static void find_queues(Arena *arena, Physical *physical) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical->handle, &count, NULL);
    VkQueueFamilyProperties *families = ARENA_NEW(arena, VkQueueFamilyProperties, count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical->handle, &count, families);
    bool any_timed = false;
    for (uint32_t i = 0; i < count; i++) {
        any_timed |= families[i].queueFlags & VK_QUEUE_COMPUTE_BIT && families[i].timestampValidBits;
    }
    DeviceInfo *info = &physical->info;
    for (uint32_t i = 0; i < count; i++) {
        QueueKind kind = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT ? QUEUE_GRAPHICS : QUEUE_COMPUTE;
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT && (families[i].timestampValidBits || !any_timed) &&
            !info->has_queue[kind]) {
            info->has_queue[kind] = true;
            info->first_queue = info->first_queue ? info->first_queue : kind;
            physical->families[kind] = (QueueFamily){i, families[i].timestampValidBits};
        }
    }
    info->tick_ns = any_timed ? info->tick_ns : 0;
}

static DeviceKind kind_of(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return DEVICE_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return DEVICE_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return DEVICE_VIRTUAL;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return DEVICE_SOFTWARE;
    default:
        return DEVICE_OTHER;
    }
}

static DeviceLimits limits_of(const VkPhysicalDeviceLimits *from,
                              const VkPhysicalDeviceMemoryProperties *memory) {
    DeviceLimits limits = {
        .workgroup_threads = from->maxComputeWorkGroupInvocations,
        .shared_bytes = from->maxComputeSharedMemorySize,
        .push_bytes = from->maxPushConstantsSize,
        .sets = from->maxBoundDescriptorSets,
        .storage_buffers = from->maxPerStageDescriptorStorageBuffers,
        .uniform_buffers = from->maxPerStageDescriptorUniformBuffers,
        .storage_images = from->maxPerStageDescriptorStorageImages,
        .sampled_images = from->maxPerStageDescriptorSampledImages,
        .samplers = from->maxPerStageDescriptorSamplers,
        .resources = from->maxPerStageResources,
        .buffer_texels = from->maxTexelBufferElements,
        .texel_alignment = from->minTexelBufferOffsetAlignment,
        .storage_buffer_bytes = from->maxStorageBufferRange,
        .uniform_buffer_bytes = from->maxUniformBufferRange,
        .storage_alignment = from->minStorageBufferOffsetAlignment,
        .uniform_alignment = from->minUniformBufferOffsetAlignment,
    };
    memcpy(limits.groups, from->maxComputeWorkGroupCount, sizeof limits.groups);
    memcpy(limits.workgroup_size, from->maxComputeWorkGroupSize, sizeof limits.workgroup_size);
    for (uint32_t i = 0; i < memory->memoryHeapCount; i++) {
        if (memory->memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) {
            limits.memory_bytes = MAX_OF(limits.memory_bytes, memory->memoryHeaps[i].size);
        }
    }
    return limits;
}

void physical_query_properties(const Physical *physical, void *properties) {
    VkPhysicalDeviceProperties2 head = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, properties};
    vkGetPhysicalDeviceProperties2(physical->handle, &head);
}

static void describe_subgroups(Physical *physical) {
    DeviceInfo *info = &physical->info;
    VkPhysicalDeviceSubgroupProperties subgroup = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    physical_query_properties(physical, &subgroup);
    info->subgroup_size = info->min_subgroup_size = info->max_subgroup_size = subgroup.subgroupSize;
    if (subgroup.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) {
        physical->subgroup_operations = subgroup.supportedOperations;
    }
    if (features_offered(physical, NEED_SUBGROUP_SIZE)) {
        VkPhysicalDeviceSubgroupSizeControlProperties control = {
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
        physical_query_properties(physical, &control);
        info->has_subgroup_size_control = control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
        info->min_subgroup_size = control.minSubgroupSize;
        info->max_subgroup_size = control.maxSubgroupSize;
        physical->max_subgroups = control.maxComputeWorkgroupSubgroups;
    }
}

// What takes Vulkan 1.1 to ask.
static void describe_further(Arena *arena, Physical *physical) {
    DeviceInfo *info = &physical->info;
    describe_subgroups(physical);
    VkPhysicalDeviceMaintenance3Properties sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    physical_query_properties(physical, &sizes);
    physical->max_allocation_bytes = sizes.maxMemoryAllocationSize;
    if (physical->api_version >= VK_API_VERSION_1_2 ||
        physical_has_extension(physical, "VK_KHR_driver_properties")) {
        VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        physical_query_properties(physical, &driver);
        info->driver = arena_format(arena, "%s %s", driver.driverName, driver.driverInfo);
        info->is_lavapipe = driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
    }
    if (features_offered(physical, SpvCapabilityDenormPreserve)) {
        physical->float_controls.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
        physical_query_properties(physical, &physical->float_controls);
    }
    info->has_float64 = features_offered(physical, SpvCapabilityFloat64);
    info->has_statistics = features_offered(physical, NEED_STATISTICS);
    info->has_callable_shaders = features_offered(physical, SpvCapabilityRayTracingKHR);
    if (info->has_callable_shaders) {
        physical->ray_tracing.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR;
        physical_query_properties(physical, &physical->ray_tracing);
    }
}

static bool describe(Arena *arena, Physical *physical, Error *error) {
    if (!read_extensions(arena, physical, error)) {
        return false;
    }
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(physical->handle, &properties);
    vkGetPhysicalDeviceMemoryProperties(physical->handle, &physical->memory);

    uint32_t version = properties.apiVersion;
    physical->api_version = MIN_OF(physical->api_version, version);
    physical->info = (DeviceInfo){
        .name = arena_string(arena, properties.deviceName),
        .driver = arena_format(arena, "version 0x%x", properties.driverVersion),
        .vulkan = arena_format(arena, "%u.%u.%u", VK_API_VERSION_MAJOR(version),
                               VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)),
        .kind = kind_of(properties.deviceType),
        .tick_ns = (double)properties.limits.timestampPeriod,
        .vendor_id = properties.vendorID,
        .device_id = properties.deviceID,
        .driver_version = properties.driverVersion,
        .limits = limits_of(&properties.limits, &physical->memory),
    };
    find_queues(arena, physical);
    if (physical->api_version < VK_API_VERSION_1_1) {
        physical->info.unusable = "it has only Vulkan 1.0, and unswitch needs 1.1";
    } else {
        describe_further(arena, physical);
        physical->info.unusable = physical->info.first_queue ? NULL : "it has no compute queue";
    }
    return true;
}

bool physical_list(Arena *arena, VkInstance instance, uint32_t api_version, Physicals *list, Error *error) {
    uint32_t count = 0;
    VkResult result = vkEnumeratePhysicalDevices(instance, &count, NULL);
    // The loader answers so when its drivers find no hardware of theirs.
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && count == 0)) {
        return FAIL(error, EXIT_DEVICE_FAILED, "no Vulkan device was found. " INSTALL_A_DRIVER);
    }
    VkPhysicalDevice *handles = ARENA_NEW(arena, VkPhysicalDevice, count);
    if (!vulkan_succeeded(result, "vkEnumeratePhysicalDevices", error) ||
        !VULKAN(error, vkEnumeratePhysicalDevices, instance, &count, handles)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        Physical physical = {.handle = handles[i], .api_version = api_version};
        if (!describe(arena, &physical, error)) {
            return false;
        }
        LIST_ADD(arena, list, physical);
    }
    return true;
}

static int merit(const DeviceInfo *info) {
    static const int of_kind[] = {
        [DEVICE_DISCRETE] = 5, [DEVICE_INTEGRATED] = 4, [DEVICE_VIRTUAL] = 3,
        [DEVICE_OTHER] = 2,    [DEVICE_SOFTWARE] = 1,
    };
    return info->unusable ? 0 : of_kind[info->kind];
}

static bool is_meant(const DeviceInfo *info, size_t index, const char *wanted) {
    // Longer numbers are names: 4090.
    if (*wanted && strlen(wanted) <= 2 && strspn(wanted, "0123456789") == strlen(wanted)) {
        return strtoul(wanted, NULL, 10) == index;
    }
    // lavapipe calls its device llvmpipe.
    return text_contains_any_case(info->name, text_equal(wanted, "lavapipe") ? "llvmpipe" : wanted);
}

bool physical_choose(Arena *arena, const Physicals *list, const char *wanted, size_t *chosen, Error *error) {
    Text names = {.arena = arena};
    const DeviceInfo *best = NULL;
    bool ambiguous = false;
    for (size_t i = 0; i < list->count; i++) {
        const DeviceInfo *info = &list->items[i].info;
        text_add(&names, "\n  %zu  %s", i, info->name);
        if (wanted && !is_meant(info, i, wanted)) {
            continue;
        }
        ambiguous |= wanted && best && !text_equal(best->name, info->name);
        if (!best || merit(info) > merit(best)) {
            best = info;
            *chosen = i;
        }
    }
    if (!best) {
        return FAIL(error, EXIT_DEVICE_FAILED,
                    "no device matches --device %s. Give an index or part of a name:%s", wanted ? wanted : "",
                    text_string(&names));
    }
    return !ambiguous || FAIL(error, EXIT_BAD_INPUT, "several devices match --device %s. Give an index:%s",
                              wanted, text_string(&names));
}
