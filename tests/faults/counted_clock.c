#include "faults/counted_clock.h"

#include <spirv/unified1/spirv.h>
#include <stdatomic.h>
#include <string.h>

enum { HEADER_WORDS = 5, MOST_PIPELINES = 4096, MOST_STAMPS = 4096 };

#define CLOCKED_CALLS(X)        \
    X(vkCreateShaderModule)     \
    X(vkCreateComputePipelines) \
    X(vkCmdBindPipeline)        \
    X(vkCmdWriteTimestamp)      \
    X(vkGetQueryPoolResults)

#define DEFINE_NEXT(name) static PFN_##name next_##name;
CLOCKED_CALLS(DEFINE_NEXT)

// The tool builds on several threads, each a module and then its pipeline. It records on one.
static _Thread_local uint64_t module_ticks;
static struct {
    _Atomic(VkPipeline) handle;
    uint64_t ticks;
} pipelines[MOST_PIPELINES];
static atomic_size_t pipeline_count;
static uint64_t bound_ticks, stamps[MOST_STAMPS];

static bool has_unrolled_loop(const uint32_t *words, size_t count) {
    for (size_t i = HEADER_WORDS; i < count; i += words[i] >> SpvWordCountShift) {
        if ((words[i] & SpvOpCodeMask) == SpvOpLoopMerge && words[i + 3] & SpvLoopControlUnrollMask) {
            return true;
        }
    }
    return false;
}

static VkResult VKAPI_CALL counted_vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                                        ALLOCATOR, VkShaderModule *out) {
    size_t count = info->codeSize / sizeof *info->pCode;
    module_ticks = count / (has_unrolled_loop(info->pCode, count) ? 2 : 1);
    return next_vkCreateShaderModule(device, info, allocator, out);
}

static VkResult VKAPI_CALL counted_vkCreateComputePipelines(VkDevice device, VkPipelineCache cache,
                                                            uint32_t count,
                                                            const VkComputePipelineCreateInfo *info,
                                                            ALLOCATOR, VkPipeline *out) {
    VkResult result = next_vkCreateComputePipelines(device, cache, count, info, allocator, out);
    const VkSpecializationInfo *constants = info->stage.pSpecializationInfo;
    size_t place = pipeline_count++;
    if (place >= MOST_PIPELINES) {
        crash();
    }
    pipelines[place].ticks = module_ticks / (1 + (constants ? constants->mapEntryCount : 0));
    pipelines[place].handle = *out;
    return result;
}

static void VKAPI_CALL counted_vkCmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                                                 VkPipeline pipeline) {
    for (size_t i = 0; i < pipeline_count; i++) { // a handle may be used again, so the last one counts
        bound_ticks = pipelines[i].handle == pipeline ? pipelines[i].ticks : bound_ticks;
    }
    next_vkCmdBindPipeline(commands, point, pipeline);
}

// Each odd query ends a bracket.
static void VKAPI_CALL counted_vkCmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                                                   VkQueryPool pool, uint32_t query) {
    stamps[query] = (query ? stamps[query - 1] : 0) + (query % 2 ? bound_ticks : 0);
    next_vkCmdWriteTimestamp(commands, stage, pool, query);
}

static VkResult VKAPI_CALL counted_vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first,
                                                         uint32_t count, size_t size, void *out,
                                                         VkDeviceSize stride, VkQueryResultFlags flags) {
    VkResult result = next_vkGetQueryPoolResults(device, pool, first, count, size, out, stride, flags);
    memcpy(out, stamps + first, size);
    return result;
}

PFN_vkVoidFunction counted_clock_function(const char *name, PFN_vkVoidFunction real) {
#define WRAP(call)                                 \
    if (real && strcmp(name, #call) == 0) {        \
        next_##call = (PFN_##call)real;            \
        return (PFN_vkVoidFunction)counted_##call; \
    }
    CLOCKED_CALLS(WRAP)
    return real;
}
