// Ray-tracing pipelines that trace no rays: their callable shaders are Vulkan's one real indirect call.
#include <string.h>

#include "gpu/internal.h"

bool ray_tracing_create(Gpu *gpu, const GpuPipeline *pipeline, const VkPipelineShaderStageCreateInfo *stages,
                        VkPipelineCreateFlags flags, VkPipeline *handle, Error *error) {
    Arena scratch = {0};
    uint32_t count = (uint32_t)pipeline->stages.count;
    VkRayTracingShaderGroupCreateInfoKHR *groups =
        ARENA_NEW(&scratch, VkRayTracingShaderGroupCreateInfoKHR, count);
    for (uint32_t i = 0; i < count; i++) {
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
            .generalShader = i,
            .closestHitShader = VK_SHADER_UNUSED_KHR,
            .anyHitShader = VK_SHADER_UNUSED_KHR,
            .intersectionShader = VK_SHADER_UNUSED_KHR,
        };
    }
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .flags = flags,
        .stageCount = count,
        .pStages = stages,
        .groupCount = count,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = pipeline->layout,
    };
    bool ok = VULKAN_CREATE(error, handle, vkCreateRayTracingPipelinesKHR, gpu->device, VK_NULL_HANDLE,
                            VK_NULL_HANDLE, 1, &info);
    arena_free(&scratch);
    return ok;
}

static uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static bool copy_table(void *table, GpuChunk chunk, Error *error) {
    (void)error;
    memcpy(chunk.data, (const uint8_t *)table + chunk.offset, chunk.size);
    return true;
}

bool ray_tracing_make_shader_table(Gpu *gpu, GpuPipeline *pipeline, Error *error) {
    const VkPhysicalDeviceRayTracingPipelinePropertiesKHR *rules = &gpu->physical.ray_tracing;
    uint64_t stride = round_up(rules->shaderGroupHandleSize, rules->shaderGroupHandleAlignment);
    uint64_t region = round_up(stride, rules->shaderGroupBaseAlignment);
    uint64_t callables = pipeline->stages.count - 1;
    uint64_t size = 2 * region + callables * stride; // one region is slack, to align the start
    pipeline->shader_table = buffer_create_local(
        gpu, size, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        error);
    if (!pipeline->shader_table) {
        return false;
    }
    VkDeviceAddress address = gpu_buffer_address(gpu, pipeline->shader_table);
    VkDeviceAddress start = round_up(address, rules->shaderGroupBaseAlignment);
    pipeline->ray_generation = (VkStridedDeviceAddressRegionKHR){start, stride, stride};
    pipeline->callables = (VkStridedDeviceAddressRegionKHR){callables ? start + region : 0,
                                                            callables ? stride : 0, callables * stride};

    uint8_t *table = ARENA_NEW(&gpu->arena, uint8_t, size);
    for (uint32_t group = 0; group <= callables; group++) {
        uint8_t *record = table + (start - address) + (group ? region + (group - 1) * stride : 0);
        if (!VULKAN(error, vkGetRayTracingShaderGroupHandlesKHR, gpu->device, pipeline->handle, group, 1,
                    rules->shaderGroupHandleSize, record)) {
            return false;
        }
    }
    return gpu_buffer_write(gpu, pipeline->shader_table, 0, copy_table, table, error);
}
