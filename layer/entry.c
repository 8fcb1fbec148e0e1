// What the loader calls: instances, devices, and which functions the layer stands in for.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <vulkan/vk_layer.h>

#include "bound_sets.h"
#include "commands.h"
#include "dispatchables.h"
#include "dispatches.h"
#include "held_layouts.h"
#include "images.h"
#include "kernels.h"
#include "pipelines.h"
#include "plan.h"
#include "profile.h"
#include "samplers.h"
#include "saving.h"
#include "submissions.h"
#include "twin_builders.h"

static char capture_folder[PATH_MAX];

Device *device_of(const void *dispatchable) {
    return &dispatchable_find(dispatchable)->device;
}

const char *layer_capture_folder(void) {
    return capture_folder[0] ? capture_folder : NULL;
}

static void mark_inherited(Device *device) {
    device->is_inherited = true;
}

static void after_fork(void) {
    dispatchables_restart();
    devices_each(mark_inherited);
    log_restart();
    twin_builders_restart();
}

static void collect_at_exit(Device *device) {
    if (device->role == ROLE_CAPTURE) {
        profile_collect_at_exit(device);
    }
}

// Programs exit without destroying their devices.
static void before_exit(void) {
    devices_each(collect_at_exit);
}

static void start(void) {
    const char *folder = getenv(LAYER_CAPTURE_FOLDER);
    if (folder) {
        snprintf(capture_folder, sizeof capture_folder, "%s", folder);
    } else {
        plan_load(getenv(LAYER_APPLY_FOLDER));
    }
    pthread_atfork(NULL, NULL, after_fork);
}

// The loader's link in a chain. The layer moves it on to the next layer, though the chain is const.
static void *loader_link(const void *chain, VkStructureType type) {
    const VkLayerInstanceCreateInfo *link = chain_find(chain, type);
    while (link && link->function != VK_LAYER_LINK_INFO) {
        link = chain_find(link->pNext, type);
    }
    return (void *)(uintptr_t)link; // NOLINT(performance-no-int-to-ptr)
}

static VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkInstance *handle) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    VkLayerInstanceCreateInfo *link = loader_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    Dispatchable *entry = dispatchable_reserve();
    if (!entry) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS) {
        dispatchable_give_back(entry);
        return result;
    }
    Instance made = {*handle, {find}};
#define FIND(name) made.next.name = (PFN_vk##name)find(*handle, "vk" #name);
    INSTANCE_CALLS(FIND)
#undef FIND
    entry->is_device = false;
    entry->instance = made;
    dispatchable_publish(entry, *handle);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_instance(VkInstance handle,
                                                   const VkAllocationCallbacks *allocator) {
    Dispatchable *entry = dispatchable_withdraw(handle);
    entry->instance.next.DestroyInstance(handle, allocator);
    dispatchable_give_back(entry);
}

static void find_device_calls(Device *device, const Instance *instance, PFN_vkGetDeviceProcAddr find) {
    DeviceCalls *next = &device->next;
    next->GetDeviceProcAddr = find;
#define FIND_OTHER(name, Type)                           \
    next->name = (Type)find(device->handle, "vk" #name); \
    next->name = next->name ? next->name : (Type)find(device->handle, "vk" #name "KHR");
#define FIND(name) FIND_OTHER(name, PFN_vk##name)
    DEVICE_CALLS(FIND, FIND_OTHER)
    if (!next->SetDebugUtilsObjectNameEXT) { // of an instance's extension, so older loaders keep it there
        next->SetDebugUtilsObjectNameEXT =
            (PFN_vkSetDebugUtilsObjectNameEXT)instance->next.GetInstanceProcAddr(
                instance->handle, "vkSetDebugUtilsObjectNameEXT");
    }
}

static uint32_t robustness_of(const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceFeatures2 *chained =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *features = chained ? &chained->features : info->pEnabledFeatures;
    const VkPhysicalDeviceRobustness2FeaturesEXT *second =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
    return (features && features->robustBufferAccess ? KERNEL_ROBUST : 0U) |
           (second && second->robustBufferAccess2 ? KERNEL_ROBUST_2 : 0U);
}

// From Mesa 24, lavapipe keeps all of a device's memory in one file, and the layer's could take that past the
// limit. The program would then end with SIGXFSZ.
static const char *flaw_of(const Device *device, const VkDeviceCreateInfo *info) {
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (group && group->physicalDeviceCount > 1) {
        return "it runs on a group of devices";
    }
    struct rlimit limit;
    return device->properties.vendorID == VK_VENDOR_ID_MESA &&
                   VK_API_VERSION_MAJOR(device->properties.driverVersion) >= 24 &&
                   getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
               ? "this driver's memory counts against the limit on a file's size; lift it with `ulimit -f "
                 "unlimited`"
               : NULL;
}

static void give_role(Device *device, const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceProperties *properties = &device->properties;
    uint32_t family_count = MOST_FAMILIES;
    device->instance->GetPhysicalDeviceProperties(device->physical, &device->properties);
    device->instance->GetPhysicalDeviceMemoryProperties(device->physical, &device->memory);
    device->instance->GetPhysicalDeviceQueueFamilyProperties(device->physical, &family_count,
                                                             device->families);
    device->robustness = robustness_of(info);
    LayerDevice record = {.ids = {properties->vendorID, properties->deviceID, properties->driverVersion},
                          .is_software = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
    if (!layer_capture_folder()) {
        device->role = plan_takes_device(record.ids) ? ROLE_APPLY : ROLE_NONE;
        return;
    }
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        uint32_t family = info->pQueueCreateInfos[i].queueFamilyIndex;
        record.has_graphics_queue |=
            family < family_count && device->families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT;
    }
    memcpy(record.name, properties->deviceName, sizeof record.name);
    log_numbered(RECORD_DEVICE, &record.id, PARTS(BYTES_OF(record)));
    log_flush();
    device->id = record.id;
    device->flaw = flaw_of(device, info);
    if (profile_open(device) && saving_open(device, info)) {
        device->role = ROLE_CAPTURE;
        atexit(before_exit); // after the driver has added its own handlers, so that it runs before them
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *handle) {
    const Instance *instance = &dispatchable_find(physical)->instance;
    VkLayerDeviceCreateInfo *link = loader_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const VkLayerDeviceLink below = *link->u.pLayerInfo;
    link->u.pLayerInfo = below.pNext;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)below.pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    Dispatchable *entry = dispatchable_reserve();
    if (!entry) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    VkResult result = create(physical, info, allocator, handle);
    if (result != VK_SUCCESS) {
        dispatchable_give_back(entry);
        return result;
    }
    entry->is_device = true;
    entry->device = (Device){*handle, physical, .instance = &instance->next};
    find_device_calls(&entry->device, instance, below.pfnNextGetDeviceProcAddr);
    give_role(&entry->device, info);
    dispatchable_publish(entry, *handle);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator) {
    if (!handle) {
        return;
    }
    Dispatchable *entry = dispatchable_withdraw(handle);
    Device *device = &entry->device;
    if (!device->is_inherited) {
        commands_close(device);
        pipelines_close(device);
        profile_close(device);
        saving_close(device);
        kernels_close(device);
    }
    device->next.DestroyDevice(handle, allocator);
    dispatchable_give_back(entry);
}

static PFN_vkVoidFunction hook_in(const Hook *const *tables, const char *name) {
    for (; *tables && strncmp(name, "vk", 2) == 0; tables++) {
        for (const Hook *hook = *tables; hook->name; hook++) {
            size_t length = strlen(hook->name);
            if (strncmp(name + 2, hook->name, length) == 0 &&
                (!name[2 + length] || strcmp(name + 2 + length, "KHR") == 0)) {
                return hook->function;
            }
        }
    }
    return NULL;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_device_function(VkDevice handle, const char *name) {
    static const Hook own[] = {
        HOOK(GetDeviceProcAddr, find_device_function), HOOK(DestroyDevice, destroy_device), {0}};
    static const Hook *const tables[][16] = {
        [ROLE_NONE] = {own},
        [ROLE_CAPTURE] = {own, module_hooks, pipeline_hooks, command_hooks, dispatch_hooks, submit_hooks,
                          wait_hooks, name_hooks, buffer_hooks, image_hooks, sampler_hooks, set_layout_hooks,
                          descriptor_hooks, bound_set_hooks},
        [ROLE_APPLY] = {own, module_hooks, pipeline_hooks, command_hooks, dispatch_hooks, submit_hooks,
                        layout_hooks},
    };
    const Device *device = device_of(handle);
    PFN_vkVoidFunction below = device->next.GetDeviceProcAddr(handle, name);
    PFN_vkVoidFunction hook = below ? hook_in(tables[device->role], name) : NULL;
    return hook ? hook : below;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_instance_function(VkInstance handle, const char *name) {
    static const Hook own[] = {HOOK(GetInstanceProcAddr, find_instance_function),
                               HOOK(GetDeviceProcAddr, find_device_function),
                               HOOK(CreateInstance, create_instance),
                               HOOK(DestroyInstance, destroy_instance),
                               HOOK(CreateDevice, create_device),
                               {0}};
    PFN_vkVoidFunction hook = hook_in((const Hook *const[]){own, NULL}, name);
    const Dispatchable *entry = handle ? dispatchable_find(handle) : NULL;
    if (hook || !entry) {
        return hook;
    }
    PFN_vkVoidFunction below = entry->instance.next.GetInstanceProcAddr(handle, name);
    hook = below ? hook_in((const Hook *const[]){name_hooks, NULL}, name) : NULL;
    return hook ? hook : below;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    if (pVersionStruct->loaderLayerInterfaceVersion < 2) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = find_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = find_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
