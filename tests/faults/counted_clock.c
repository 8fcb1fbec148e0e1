#include "faults/counted_clock.h"

#include <spirv/unified1/spirv.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, MOST_PIPELINES = 4096, MOST_STAMPS = 4096 };

#define CLOCKED_CALLS(X)        \
    X(vkCreateShaderModule)     \
    X(vkCreateComputePipelines) \
    X(vkCmdBindPipeline)        \
    X(vkCmdPushConstants)       \
    X(vkCmdWriteTimestamp)      \
    X(vkGetQueryPoolResults)

#define DEFINE_NEXT(name) static PFN_##name next_##name;
CLOCKED_CALLS(DEFINE_NEXT)

typedef struct {
    uint64_t size;
    bool is_planted;
    int32_t constant; // with id 0
} Cost;

// The tool builds on several threads, each a module and then its pipeline. It records on one.
static _Thread_local Cost module_cost;
static struct {
    _Atomic(VkPipeline) handle;
    Cost cost;
} pipelines[MOST_PIPELINES];
static atomic_size_t pipeline_count;
static Cost bound;
static int32_t pushed[2]; // `zero` and `best`
static uint64_t stamps[MOST_STAMPS];

static Cost cost_of_module(const uint32_t *words, size_t count) {
    Cost cost = {count, .constant = 1}; // the planted shader's default
    for (size_t i = HEADER_WORDS; i < count; i += words[i] >> SpvWordCountShift) {
        uint32_t opcode = words[i] & SpvOpCodeMask;
        if (opcode == SpvOpLoopMerge && words[i + 3] & SpvLoopControlUnrollMask) {
            cost.size = count / 2;
        }
        cost.is_planted |= opcode == SpvOpMemberName && strcmp((const char *)&words[i + 3], "best") == 0;
    }
    return cost;
}

static uint64_t bound_ticks(void) {
    if (is_set("FAULT_CLOCK", "size")) {
        return bound.size;
    }
    return bound.is_planted ? 20 + 10000 * (uint64_t)abs(bound.constant - pushed[1]) : 1;
}

static VkResult VKAPI_CALL counted_vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                                        ALLOCATOR, VkShaderModule *out) {
    module_cost = cost_of_module(info->pCode, info->codeSize / sizeof *info->pCode);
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
    Cost cost = module_cost;
    uint32_t constant_count = constants ? constants->mapEntryCount : 0;
    cost.size /= 1 + constant_count;
    for (uint32_t i = 0; cost.is_planted && i < constant_count; i++) {
        if (constants->pMapEntries[i].constantID == 0) {
            memcpy(&cost.constant, (const char *)constants->pData + constants->pMapEntries[i].offset,
                   sizeof cost.constant);
        }
    }
    pipelines[place].cost = cost;
    pipelines[place].handle = *out;
    return result;
}

static void VKAPI_CALL counted_vkCmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                                                 VkPipeline pipeline) {
    for (size_t i = 0; i < pipeline_count; i++) { // a handle may be used again, so the last one counts
        bound = pipelines[i].handle == pipeline ? pipelines[i].cost : bound;
    }
    next_vkCmdBindPipeline(commands, point, pipeline);
}

static void VKAPI_CALL counted_vkCmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout,
                                                  VkShaderStageFlags stages, uint32_t offset, uint32_t size,
                                                  const void *values) {
    if (offset == 0 && size >= sizeof pushed) {
        memcpy(pushed, values, sizeof pushed);
    }
    next_vkCmdPushConstants(commands, layout, stages, offset, size, values);
}

// Each odd query ends a bracket.
static void VKAPI_CALL counted_vkCmdWriteTimestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                                                   VkQueryPool pool, uint32_t query) {
    stamps[query] = (query ? stamps[query - 1] : 0) + (query % 2 ? bound_ticks() : 0);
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
