#include "faults/lies.h"

#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define NARROW_PERIOD 52.083F
enum { NARROW_BITS = 36 };

// The second family is the first again. With "fast-queue", its times are a tenth as long.
static bool has_two_queues(void) {
    return is_set("FAULT", "two-queues") || is_set("FAULT", "fast-queue");
}

static bool on_second_queue;
static atomic_bool has_filled;
static long devices_described, devices_made;
static atomic_long pipelines, building;
static _Thread_local VkPipelineLayout newest_layout;

bool is_dropped(const char *command) {
    return is_set("FAULT_DROP", command) ||
           (is_set("FAULT", "idle-twin") && devices_made == 1 && strcmp(command, "vkCmdDispatch") == 0);
}

void note_call(const char *name) {
    if (strcmp(name, "vkCmdFillBuffer") == 0) {
        has_filled = true;
    }
}

// The twin is lavapipe again. It is listed first and called discrete, so it is also the first to be made.
VkResult lying_vkEnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out) {
    VkResult result = real_vkEnumeratePhysicalDevices(instance, count, out);
    devices_described = 0;
    if (is_set("FAULT", "idle-twin")) {
        if (out) {
            out[*count] = out[0];
        }
        ++*count;
    }
    return result;
}

VkResult lying_vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkComputePipelineCreateInfo *info, ALLOCATOR, VkPipeline *out) {
    const VkSpecializationInfo *values = info->stage.pSpecializationInfo;
    const char *fatal = getenv("FATAL_VALUE");
    if (fatal && values && *(const uint32_t *)values->pData == strtoul(fatal, NULL, 10)) {
        crash();
    }
    pipelines += info->layout != newest_layout; // a second try is no other pipeline
    newest_layout = info->layout;
    if (++building > 1) {
        log_call("overlap");
    }
    const char *delay_ms = getenv("SLOW_BUILDS");
    poll(NULL, 0, delay_ms ? (int)strtol(delay_ms, NULL, 10) : 0);
    VkResult result = real_vkCreateComputePipelines(device, cache, count, info, allocator, out);
    building--;
    return result;
}

void spoiled_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                      VkQueueFamilyProperties *out) {
    real_vkGetPhysicalDeviceQueueFamilyProperties(physical, count, out);
    if (has_two_queues()) {
        *count = 2;
        if (out) {
            out[1] = out[0];
            out[1].queueFlags = VK_QUEUE_COMPUTE_BIT;
        }
    }
    for (uint32_t i = 0; out && i < *count; i++) {
        out[i].timestampValidBits = is_set("FAULT", "no-timestamps")   ? 0
                                    : is_set("FAULT", "narrow-stamps") ? NARROW_BITS
                                                                       : out[i].timestampValidBits;
    }
}

void spoiled_vkGetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    real_vkGetPhysicalDeviceProperties(physical, out);
    bool is_twin = is_set("FAULT", "idle-twin") && devices_described++ == 0;
    out->deviceType =
        is_twin || is_set("FAULT", "discrete") || is_set("FAULT", "dip") || is_set("FAULT", "cache")
            ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
            : out->deviceType;
    out->limits.timestampPeriod *= is_set("FAULT", "narrow-stamps") ? NARROW_PERIOD
                                   : is_set("FAULT", "fast-stamps") ? 100
                                                                    : 1;
}

VkResult lying_vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                     size_t size, void *out, VkDeviceSize stride, VkQueryResultFlags flags) {
    VkResult result = real_vkGetQueryPoolResults(device, pool, first, count, size, out, stride, flags);
    uint64_t *stamps = out;
    uint64_t start = stamps[0];
    // The engine's three pipelines come first. The clock dips while one of the next few is the newest.
    const char *dipped = getenv("DIPPED_PIPELINES");
    bool is_dipping = pipelines > 3 && dipped && pipelines <= 3 + strtol(dipped, NULL, 10);
    bool is_cached = is_set("FAULT", "cache") && !atomic_exchange(&has_filled, false);
    for (uint32_t i = 0; i < count; i++) {
        if (has_two_queues() || is_cached) {
            stamps[i] = (uint64_t)i * (is_set("FAULT", "fast-queue") && on_second_queue ? 10 : 100);
        } else if (is_set("FAULT", "dip")) {
            stamps[i] = (uint64_t)i * (is_dipping ? 108 : 100);
        } else if (is_set("FAULT", "zero-stamps")) {
            stamps[i] = 0;
        } else if (is_set("FAULT", "narrow-stamps")) { // it wraps inside the first bracket
            stamps[i] = ((uint64_t)((double)(stamps[i] - start) / (double)NARROW_PERIOD) - 1) %
                        ((uint64_t)1 << NARROW_BITS);
        }
    }
    return result;
}

VkResult lying_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                    uint32_t *count, VkExtensionProperties *out) {
    VkResult result = real_vkEnumerateDeviceExtensionProperties(physical, layer, count, out);
    if (is_set("FAULT", "statistics")) {
        if (out) {
            out[*count] = (VkExtensionProperties){VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
        }
        ++*count;
    }
    return result;
}

void spoiled_vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
    real_vkGetPhysicalDeviceFeatures2(physical, out);
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *next = out->pNext;
    if (next &&
        next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR) {
        next->pipelineExecutableInfo = is_set("FAULT", "statistics");
    }
}

// Tests of statistics use shaders that need nothing else, so all that was asked for can go.
VkResult lying_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, ALLOCATOR,
                              VkDevice *out) {
    VkDeviceCreateInfo plain = *info;
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    devices_made++;
    on_second_queue = info->queueCreateInfoCount == 1 && queue.queueFamilyIndex == 1;
    if (has_two_queues()) {
        queue.queueFamilyIndex = 0;
        plain.queueCreateInfoCount = 1;
        plain.pQueueCreateInfos = &queue;
        return real_vkCreateDevice(physical, &plain, allocator, out);
    }
    plain.pNext = NULL;
    plain.enabledExtensionCount = 0;
    return real_vkCreateDevice(physical, is_set("FAULT", "statistics") ? &plain : info, allocator, out);
}

void spoiled_vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *out) {
    real_vkGetDeviceQueue(device, has_two_queues() ? 0 : family, index, out);
}

VkResult lying_vkGetPipelineExecutablePropertiesKHR(VkDevice device, const VkPipelineInfoKHR *info,
                                                    uint32_t *count, VkPipelineExecutablePropertiesKHR *out) {
    (void)device;
    (void)info;
    (void)out;
    *count = 2;
    return VK_SUCCESS;
}

// An intermediate form, and then the machine code.
VkResult lying_vkGetPipelineExecutableInternalRepresentationsKHR(
    VkDevice device, const VkPipelineExecutableInfoKHR *info, uint32_t *count,
    VkPipelineExecutableInternalRepresentationKHR *out) {
    (void)device;
    static const VkPipelineExecutableInternalRepresentationKHR kinds[] = {{.name = "NIR"},
                                                                          {.name = "Assembly"}};
    const char *texts[] = {"intermediate\n", info->executableIndex ? "second\n" : "first\n"};
    *count = 2;
    for (uint32_t i = 0; out && i < *count; i++) {
        memcpy(out[i].name, kinds[i].name, sizeof out[i].name);
        out[i].isText = VK_TRUE;
        out[i].dataSize = strlen(texts[i]) + 1;
        if (out[i].pData) {
            memcpy(out[i].pData, texts[i], out[i].dataSize);
        }
    }
    return VK_SUCCESS;
}

// As NVIDIA's driver answers.
VkResult lying_vkGetPipelineExecutableStatisticsKHR(VkDevice device, const VkPipelineExecutableInfoKHR *info,
                                                    uint32_t *count, VkPipelineExecutableStatisticKHR *out) {
    (void)device;
    const VkPipelineExecutableStatisticKHR statistics[] = {
        {.name = "Register Count",
         .format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR,
         .value.u64 = 40 - 8 * info->executableIndex},
        {.name = "Local Memory Size",
         .format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR,
         .value.u64 = (uint64_t)1 << 36},
    };
    *count = 2;
    if (out) {
        memcpy(out, statistics, sizeof statistics);
    }
    return VK_SUCCESS;
}
