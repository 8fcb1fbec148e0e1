// What a driver says about a compiled pipeline, under its own names (VK_KHR_pipeline_executable_properties).
#include "base/text.h"
#include "gpu/internal.h"

static double value_of(const VkPipelineExecutableStatisticKHR *statistic) {
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
        return statistic->value.f64;
    default:
        // NVIDIA leaves stray bits above this 32-bit value, so that no local memory at all reads as 2^36
        // bytes.
        return (double)(text_equal(statistic->name, "Local Memory Size") ? (uint32_t)statistic->value.u64
                                                                         : statistic->value.u64);
    }
}

static bool read_executable(Gpu *gpu, Arena *scratch, const VkPipelineExecutableInfoKHR *executable,
                            GpuPipeline *built, Error *error) {
    uint32_t count = 0;
    if (!VULKAN(error, vkGetPipelineExecutableStatisticsKHR, gpu->device, executable, &count, NULL)) {
        return false;
    }
    VkPipelineExecutableStatisticKHR *list = ARENA_NEW(scratch, VkPipelineExecutableStatisticKHR, count);
    for (uint32_t i = 0; i < count; i++) {
        list[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    }
    if (!VULKAN(error, vkGetPipelineExecutableStatisticsKHR, gpu->device, executable, &count, list)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        params_keep_largest(&built->arena, &built->facts.statistics, list[i].name, value_of(&list[i]));
    }
    return true;
}

bool statistics_read(Gpu *gpu, GpuPipeline *built, Error *error) {
    Arena scratch = {0};
    VkPipelineInfoKHR pipeline = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = built->handle};
    uint32_t count = 0;
    bool ok = VULKAN(error, vkGetPipelineExecutablePropertiesKHR, gpu->device, &pipeline, &count, NULL);
    for (uint32_t i = 0; ok && i < count; i++) {
        VkPipelineExecutableInfoKHR executable = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                  .pipeline = built->handle,
                                                  .executableIndex = i};
        ok = read_executable(gpu, &scratch, &executable, built, error);
    }
    arena_free(&scratch);
    return ok;
}
