// Opening and closing: the choice of a device, and the logical device made from it.
#include <stdlib.h>

#include "base/os.h"
#include "gpu/internal.h"

// Drivers read these when they load. A cache would hide what a pipeline costs to build.
static void turn_shader_caches_off(Arena *arena) {
    os_set_environment("__GL_SHADER_DISK_CACHE", "0");
    os_set_environment("MESA_SHADER_CACHE_DISABLE", "true");
    os_set_environment("VK_ENABLE_PIPELINE_CACHE", "false");
    os_set_environment("ANV_ENABLE_PIPELINE_CACHE", "false"); // its name in older Mesa
    os_set_environment("AMD_VK_USE_PIPELINE_CACHE", "0");
    const char *radv = getenv("RADV_DEBUG");
    os_set_environment("RADV_DEBUG", radv && *radv ? arena_format(arena, "%s,nocache", radv) : "nocache");
}

static bool find_devices(Arena *arena, const GpuDesc *desc, Instance *instance, Physicals *physicals,
                         size_t *chosen, Error *error) {
    watch_driver(desc, true);
    bool ok = instance_open(instance, desc->validate, error) &&
              physical_list(arena, instance->handle, instance->api_version, physicals, error);
    watch_driver(desc, false);
    for (size_t i = 0; i < MIN_OF(physicals->count, 64); i++) {
        if (desc->idle >> i & 1) {
            physicals->items[i].info.unusable =
                "it executes nothing: a test dispatch did not write its known answer";
        }
    }
    return ok && physical_choose(arena, physicals, desc->device, chosen, error);
}

bool gpu_list(Arena *arena, const GpuDesc *desc, GpuList *list, Error *error) {
    Instance instance = {0};
    Physicals physicals = {0};
    *list = (GpuList){0};
    bool ok = find_devices(arena, desc, &instance, &physicals, &list->chosen, error);
    LIST_EACH (const Physical, physical, &physicals) {
        LIST_ADD(arena, &list->devices, physical->info);
    }
    instance_close(&instance);
    return ok;
}

static bool choose_device(Gpu *gpu, Error *error) {
    Physicals physicals = {0};

    if (gpu->desc.cold_compiles) {
        turn_shader_caches_off(&gpu->arena);
    }
    if (!find_devices(&gpu->arena, &gpu->desc, &gpu->instance, &physicals, &gpu->index, error)) {
        return false;
    }
    gpu->physical = physicals.items[gpu->index];
    const DeviceInfo *info = gpu_info(gpu);
    if (info->unusable) {
        return FAIL(error, EXIT_DEVICE_FAILED, "cannot use %s: %s. `unswitch devices` lists the others",
                    info->name, info->unusable);
    }

    // These change no shader's code, and having them spares many runs a second logical device.
    features_add(&gpu->wanted, &gpu->physical, SpvCapabilityFloat64, &(Error){0});
    features_add(&gpu->wanted, &gpu->physical, SpvCapabilityInt64, &(Error){0});

    // No capability announces a scalar or std430 layout, so those are allowed wherever they can be.
    return features_add(&gpu->wanted, &gpu->physical, NEED_ANY_BLOCK_LAYOUT, error) &&
           (!info->has_statistics || features_add(&gpu->wanted, &gpu->physical, NEED_STATISTICS, error));
}

Gpu *gpu_open(const GpuDesc *desc, Error *error) {
    Arena arena = {0};
    Gpu *gpu = ARENA_NEW(&arena, Gpu, 1);
    gpu->arena = arena;
    gpu->desc = *desc;
    if (!choose_device(gpu, error)) {
        gpu_close(gpu, &(Error){0});
        return NULL;
    }
    return gpu;
}

const DeviceInfo *gpu_info(const Gpu *gpu) {
    return &gpu->physical.info;
}

size_t gpu_index(const Gpu *gpu) {
    return gpu->index;
}

static void stop(Gpu *gpu) {
    if (!gpu->device) {
        return;
    }
    builders_stop(gpu);
    LIST_EACH (GpuPipeline *, pipeline, &gpu->pipelines) {
        pipeline_unbuild(gpu, *pipeline);
    }
    submit_close(gpu);
    samplers_destroy(gpu);
    spares_trim(gpu, 0);
    vkDestroyDevice(gpu->device, NULL);
    gpu->device = VK_NULL_HANDLE;
}

static bool create_device(Gpu *gpu, const FeatureSet *features, Error *error) {
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = gpu->physical.families[gpu->mode.queue].index,
                                       .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
    };
    features_enable(&gpu->arena, features, &gpu->physical, &info);
    if (!VULKAN_CREATE(error, &gpu->device, vkCreateDevice, gpu->physical.handle, &info)) {
        return false;
    }
    gpu->enabled = *features;
    volkLoadDevice(gpu->device);
    return true;
}

// Robustness changes the code of every shader, so it alone is never left on from earlier work.
static bool features_for(const Gpu *gpu, bool robust, FeatureSet *features, Error *error) {
    *features = gpu->wanted;
    return (!robust || features_add(features, &gpu->physical, NEED_ROBUSTNESS, error));
}

bool gpu_is_ready(const Gpu *gpu, GpuMode mode) {
    FeatureSet features;
    return gpu->device && gpu->mode.robust == mode.robust &&
           gpu->mode.queue == device_queue(gpu_info(gpu), mode.queue) &&
           features_for(gpu, mode.robust, &features, &(Error){0}) &&
           features_contain(&gpu->enabled, &features);
}

bool gpu_start(Gpu *gpu, GpuMode mode, Error *error) {
    FeatureSet features;
    if (!features_for(gpu, mode.robust, &features, error)) {
        return false;
    }
    gpu->mode = (GpuMode){mode.robust, device_queue(gpu_info(gpu), mode.queue)};
    watch_driver(&gpu->desc, true);
    stop(gpu);
    bool ok = create_device(gpu, &features, error);
    watch_driver(&gpu->desc, false);
    return ok && validation_is_clean(&gpu->instance.log, error);
}

bool gpu_close(Gpu *gpu, Error *error) {
    if (!gpu || gpu->stuck) {
        return true;
    }
    watch_driver(&gpu->desc, true);
    stop(gpu);
    instance_close(&gpu->instance);
    watch_driver(&gpu->desc, false);
    bool clean = validation_is_clean(&gpu->instance.log, error);
    os_pool_close(gpu->builders);
    LIST_EACH (GpuPipeline *, pipeline, &gpu->pipelines) {
        arena_free(&(*pipeline)->arena);
    }
    Arena arena = gpu->arena;
    arena_free(&arena);
    return clean;
}
