// A device with only the features that its scene needs, so that a layer which leans on others is caught.
#include "host.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name; // null for what Vulkan 1.3 has
    Need need;
    VkStructureType features; // of a structure with the feature that we want, or 0
    uint32_t place;           // of that feature
} extensions[] = {
    {"VK_KHR_push_descriptor", NEED_PUSH_DESCRIPTORS},
    {NULL, NEED_ADDRESSES, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES},
    {NULL, NEED_SUBMIT_2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES},
    {NULL, NEED_SUBMIT_2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES},
    {"VK_EXT_robustness2", NEED_ROBUST_2, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT},
    {"VK_EXT_pipeline_robustness", NEED_PIPELINE_ROBUSTNESS,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT},
    {"VK_EXT_shader_object", NEED_SHADER_OBJECTS,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT},
    {NULL, NEED_MAINTENANCE_4, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES},
    {"VK_KHR_maintenance5", NEED_MAINTENANCE_5, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR},
    {"VK_KHR_maintenance6", NEED_MAINTENANCE_6, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_6_FEATURES_KHR},
    {"VK_EXT_external_memory_host", NEED_HOST_MEMORY},
    {"VK_EXT_descriptor_buffer", NEED_DESCRIPTOR_BUFFERS,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT},
    {"VK_EXT_descriptor_indexing", NEED_UPDATE_AFTER_BIND | NEED_PARTLY_BOUND},
    {"VK_EXT_robustness2", NEED_NULL_DESCRIPTORS, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
     2},
    {"VK_EXT_conditional_rendering", NEED_CONDITIONS,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT},
    {NULL, NEED_PASSES, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES},
    {"VK_KHR_deferred_host_operations", NEED_RAYS},
    {"VK_KHR_acceleration_structure", NEED_RAYS,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR},
    {"VK_KHR_ray_query", NEED_RAYS, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR},
    {"VK_KHR_sampler_ycbcr_conversion", NEED_PLANES,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SAMPLER_YCBCR_CONVERSION_FEATURES},
};

// The layout of any of those structures.
typedef struct {
    VkStructureType type;
    void *next;
    VkBool32 enabled[6];
} Features;

static void open_instance(Host *host, uint32_t needs) {
    const char *debug_utils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo application = {
        VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .apiVersion = needs & NEED_VULKAN_1_0 ? VK_API_VERSION_1_0 : VK_API_VERSION_1_3,
    };
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
                                 .enabledExtensionCount = 1, .ppEnabledExtensionNames = &debug_utils};
    CHECK(vkCreateInstance(&info, NULL, &host->instance));
    volkLoadInstance(host->instance);
    uint32_t count = 1;
    if (vkEnumeratePhysicalDevices(host->instance, &count, &host->physical) < 0 || count == 0) {
        fail(host->scene, "there is no device");
    }
}

static bool has_extension(const Host *host, const char *name) {
    VkExtensionProperties all[512];
    uint32_t count = COUNT_OF(all);
    CHECK(vkEnumerateDeviceExtensionProperties(host->physical, NULL, &count, all));
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(all[i].extensionName, name) == 0) {
            return true;
        }
    }
    return false;
}

// Up to two queues from each of the first two families that compute. Returns the number of families.
static uint32_t choose_queues(const Host *host, VkDeviceQueueCreateInfo chosen[2]) {
    static const float priorities[] = {1, 1};
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families), used = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(host->physical, &count, families);
    for (uint32_t i = 0; i < count && used < 2; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            chosen[used++] = (VkDeviceQueueCreateInfo){
                VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = i,
                .queueCount = families[i].queueCount > 1 ? 2 : 1, .pQueuePriorities = priorities};
        }
    }
    return used;
}

static void get_queues(Host *host, const VkDeviceCreateInfo *info) {
    host->queues = calloc(MOST_QUEUES, sizeof *host->queues);
    if (!host->queues) {
        fail(host->scene, "out of memory");
    }
    for (uint32_t f = 0; f < info->queueCreateInfoCount; f++) {
        for (uint32_t i = 0; i < info->pQueueCreateInfos[f].queueCount; i++) {
            Queue *queue = &host->queues[host->queue_count++];
            queue->family = info->pQueueCreateInfos[f].queueFamilyIndex;
            vkGetDeviceQueue(host->device, queue->family, i, &queue->handle);
            pthread_mutex_init(&queue->lock, NULL);
        }
    }
}

static bool open_device(Host *host, uint32_t needs) {
    VkPhysicalDeviceSubgroupSizeControlFeatures subgroups = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES, .subgroupSizeControl = VK_TRUE,
        .computeFullSubgroups = VK_TRUE};
    void *chain = needs & NEED_SUBGROUP_SIZE ? &subgroups : NULL;
    VkPhysicalDeviceDescriptorIndexingFeatures indexing = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES, chain,
        .descriptorBindingStorageBufferUpdateAfterBind = (needs & NEED_UPDATE_AFTER_BIND) != 0,
        .descriptorBindingPartiallyBound = (needs & NEED_PARTLY_BOUND) != 0};
    chain = needs & (NEED_UPDATE_AFTER_BIND | NEED_PARTLY_BOUND) ? &indexing : chain;
    Features features[COUNT_OF(extensions)];
    const char *names[COUNT_OF(extensions)];
    uint32_t name_count = 0;
    for (uint32_t i = 0; i < COUNT_OF(extensions); i++) {
        if (needs & extensions[i].need && extensions[i].name) {
            if (!has_extension(host, extensions[i].name)) {
                return false;
            }
            names[name_count++] = extensions[i].name;
        }
        if (needs & extensions[i].need && extensions[i].features) {
            features[i] = (Features){extensions[i].features, chain};
            features[i].enabled[extensions[i].place] = VK_TRUE;
            chain = &features[i];
        }
    }
    VkPhysicalDeviceFeatures core = {.robustBufferAccess = (needs & NEED_ROBUST) != 0,
                                     .pipelineStatisticsQuery = (needs & NEED_PASSES) != 0,
                                     .sparseBinding = (needs & NEED_SPARSE) != 0};
    VkDeviceQueueCreateInfo queues[2];
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = chain,
                               .queueCreateInfoCount = choose_queues(host, queues),
                               .pQueueCreateInfos = queues,
                               .enabledExtensionCount = name_count,
                               .ppEnabledExtensionNames = names,
                               .pEnabledFeatures = &core};
    VkResult result = vkCreateDevice(host->physical, &info, NULL, &host->device);
    if (result == VK_ERROR_FEATURE_NOT_PRESENT) {
        return false;
    }
    check_result(result, "vkCreateDevice");
    get_queues(host, &info);
    return true;
}

bool host_open(Host *host, const char *scene, uint32_t needs) {
    Host opened = {.scene = scene};
    open_instance(&opened, needs);
    if (!open_device(&opened, needs)) {
        vkDestroyInstance(opened.instance, NULL);
        return false;
    }
    *host = host_share(&opened, 0);
    return true;
}

Host host_share(const Host *host, uint32_t queue) {
    Host shared = {.scene = host->scene,
                   .instance = host->instance,
                   .physical = host->physical,
                   .device = host->device,
                   .queues = host->queues,
                   .queue = &host->queues[host->queue_count > 1 ? queue % host->queue_count : 0],
                   .queue_count = host->queue_count};
    VkCommandPoolCreateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        .queueFamilyIndex = shared.queue->family};
    CHECK(vkCreateCommandPool(shared.device, &commands, NULL, &shared.command_pool));

    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC + 1];
    for (uint32_t type = 0; type < COUNT_OF(sizes); type++) {
        sizes[type] = (VkDescriptorPoolSize){(VkDescriptorType)type, 64};
    }
    VkDescriptorPoolCreateInfo sets = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 32,
                                       .poolSizeCount = COUNT_OF(sizes), .pPoolSizes = sizes};
    CHECK(vkCreateDescriptorPool(shared.device, &sets, NULL, &shared.descriptor_pool));

    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    CHECK(vkCreateFence(shared.device, &fence, NULL, &shared.fence));
    return shared;
}

void host_own(Host *host, VkObjectType type, void *handle) {
    if (host->owned_count == COUNT_OF(host->owned)) {
        fail(host->scene, "it makes too many objects");
    }
    host->owned[host->owned_count++] = (Owned){type, handle};
}

static void destroy(const Host *host, Owned object) {
#define DESTROY(type, function)                      \
    case VK_OBJECT_TYPE_##type:                      \
        function(host->device, object.handle, NULL); \
        break

    switch ((int)object.type) {
        DESTROY(BUFFER_VIEW, vkDestroyBufferView);
        DESTROY(DESCRIPTOR_SET_LAYOUT, vkDestroyDescriptorSetLayout);
        DESTROY(DESCRIPTOR_UPDATE_TEMPLATE, vkDestroyDescriptorUpdateTemplate);
        DESTROY(DEVICE_MEMORY, vkFreeMemory);
        DESTROY(IMAGE, vkDestroyImage);
        DESTROY(IMAGE_VIEW, vkDestroyImageView);
        DESTROY(PIPELINE, vkDestroyPipeline);
        DESTROY(PIPELINE_LAYOUT, vkDestroyPipelineLayout);
        DESTROY(SAMPLER, vkDestroySampler);
        DESTROY(SEMAPHORE, vkDestroySemaphore);
        DESTROY(SHADER_EXT, DEVICE_FUNCTION(host, vkDestroyShaderEXT));
    default:
        fail(host->scene, "it owns an object of an unknown type");
    }
}

void host_check(Host *host) {
    for (const Buffer *buffer = host->buffers; buffer < host->buffers + host->buffer_count; buffer++) {
        for (uint32_t i = 0; i < buffer->count; i++) {
            if (buffer->words[i] != buffer->expected[i]) {
                fail(host->scene, "the GPU's output is not the CPU's");
            }
            host->checksum = host->checksum * 31 + buffer->words[i];
        }
    }
}

void host_release(Host *host) {
    host_check(host);
    vkDestroyCommandPool(host->device, host->command_pool, NULL);
    vkDestroyDescriptorPool(host->device, host->descriptor_pool, NULL);
    vkDestroyFence(host->device, host->fence, NULL);
    while (host->owned_count) {
        destroy(host, host->owned[--host->owned_count]);
    }
    for (uint32_t i = 0; i < host->buffer_count; i++) {
        vkDestroyBuffer(host->device, host->buffers[i].handle, NULL);
        free(host->buffers[i].expected);
    }
}

void host_close(Host *host) {
    host_release(host);
    vkDestroyDevice(host->device, NULL);
    vkDestroyInstance(host->instance, NULL);
    free(host->queues);
}
