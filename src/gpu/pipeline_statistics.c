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
    built->facts.executables = count;
    built->facts.has_shared_memory = built->needs.shared_bytes > 0;
    arena_free(&scratch);
    return ok;
}

// The other representations are the compiler's intermediate ones, which stay unread.
static bool add_assembly(Gpu *gpu, Arena *scratch, const VkPipelineExecutableInfoKHR *executable, Text *out,
                         Error *error) {
    uint32_t count = 0;
    if (!VULKAN(error, vkGetPipelineExecutableInternalRepresentationsKHR, gpu->device, executable, &count,
                NULL)) {
        return false;
    }
    VkPipelineExecutableInternalRepresentationKHR *list =
        ARENA_NEW(scratch, VkPipelineExecutableInternalRepresentationKHR, count);
    for (uint32_t i = 0; i < count; i++) {
        list[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
    }
    if (!VULKAN(error, vkGetPipelineExecutableInternalRepresentationsKHR, gpu->device, executable, &count,
                list)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_assembly = list[i].isText && text_contains_any_case(list[i].name, "assembly");
        list[i].pData = is_assembly ? arena_alloc(scratch, list[i].dataSize + 1, 1) : NULL;
    }
    if (!VULKAN(error, vkGetPipelineExecutableInternalRepresentationsKHR, gpu->device, executable, &count,
                list)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        text_add(out, "%s", list[i].pData ? (const char *)list[i].pData : "");
    }
    return true;
}

bool disassembly_read(Gpu *gpu, GpuPipeline *built, VkPipeline captured, Error *error) {
    Arena scratch = {0};
    Text text = {.arena = &scratch};
    bool ok = true;
    for (uint32_t i = 0; ok && i < built->facts.executables; i++) {
        VkPipelineExecutableInfoKHR executable = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                  .pipeline = captured,
                                                  .executableIndex = i};
        ok = add_assembly(gpu, &scratch, &executable, &text, error);
    }
    built->facts.disassembly = text.length ? arena_string(&built->arena, text_string(&text)) : NULL;
    arena_free(&scratch);
    return ok;
}
