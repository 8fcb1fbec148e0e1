#include "pipelines.h"

#include "base/os.h"
#include "held_layouts.h"
#include "kernels.h"
#include "twins.h"

static void remember(Device *device, HandleMap *map, VkPipeline handle, PipelineRecipe *recipe,
                     LayerBuild build) {
    if (device->role == ROLE_CAPTURE) {
        Kernel *kernel = kernel_built(device, recipe, build);
        if (kernel) {
            map_put(map, KEY(handle), kernel);
        }
        return;
    }
    TwinSet *twins = twin_set_create(device, recipe);
    if (twins && !map_put(map, KEY(handle), twins)) {
        twin_set_destroy(twins);
    }
}

static void forget(const Device *device, HandleMap *map, VkPipeline handle) {
    void *known = map_take(map, KEY(handle));
    if (known && device->role == ROLE_APPLY) {
        twin_set_destroy(known);
    }
}

static LayerBuild build_since(uint64_t start_ns, uint32_t count) {
    return (LayerBuild){.made_together = count, .compile_ns = (os_now_ns() - start_ns) / MAX_OF(count, 1)};
}

// Some may have been made although the call failed; the others are null.
static VKAPI_ATTR VkResult VKAPI_CALL create_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                                       const VkComputePipelineCreateInfo *infos,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkPipeline *made) {
    Device *device = device_of(handle);
    uint64_t start_ns = os_now_ns();
    VkResult result = device->next.CreateComputePipelines(handle, cache, count, infos, allocator, made);
    LayerBuild build = build_since(start_ns, count);
    for (uint32_t i = 0; i < count; i++) {
        PipelineRecipe recipe = {0};
        if (made[i] && recipe_of_pipeline(device, &infos[i], &recipe)) {
            remember(device, &device->pipelines, made[i], &recipe, build);
        }
        recipe_free(&recipe);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_shader_objects(VkDevice handle, uint32_t count,
                                                            const ShaderObjectInfo *infos,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkPipeline *made) {
    Device *device = device_of(handle);
    uint64_t start_ns = os_now_ns();
    VkResult result = device->next.CreateShadersEXT(handle, count, infos, allocator, made);
    LayerBuild build = build_since(start_ns, count);
    for (uint32_t i = 0; i < count; i++) {
        PipelineRecipe recipe = {0};
        if (made[i] && infos[i].stage == VK_SHADER_STAGE_COMPUTE_BIT &&
            recipe_of_shader_object(device, &infos[i], &recipe)) {
            remember(device, &device->shader_objects, made[i], &recipe, build);
        }
        recipe_free(&recipe);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline(VkDevice handle, VkPipeline pipeline,
                                                   const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget(device, &device->pipelines, pipeline);
    device->next.DestroyPipeline(handle, pipeline, allocator);
}

static VKAPI_ATTR void VKAPI_CALL destroy_shader_object(VkDevice handle, VkPipeline shader,
                                                        const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget(device, &device->shader_objects, shader);
    device->next.DestroyShaderEXT(handle, shader, allocator);
}

void pipelines_close(Device *device) {
    void (*release)(void *) = device->role == ROLE_APPLY ? twin_set_destroy : NULL;
    map_clear(&device->pipelines, release);
    map_clear(&device->shader_objects, release);
    layouts_close(device);
}

const Hook pipeline_hooks[] = {HOOK(CreateComputePipelines, create_pipelines),
                               HOOK(CreateShadersEXT, create_shader_objects),
                               HOOK(DestroyPipeline, destroy_pipeline),
                               HOOK(DestroyShaderEXT, destroy_shader_object),
                               {0}};
