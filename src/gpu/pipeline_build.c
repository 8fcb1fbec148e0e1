// Layouts, and the timed compilation of a pipeline.
#include "gpu/build_tries.h"
#include "gpu/internal.h"
#include "gpu/pipeline_subgroups.h"
#include "spirv/validate.h"

VkShaderStageFlags pipeline_stages(const GpuPipeline *pipeline) {
    return pipeline->needs.is_compute ? VK_SHADER_STAGE_COMPUTE_BIT
                                      : VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR;
}

static bool create_set_layout(Gpu *gpu, Arena *scratch, GpuPipeline *pipeline, uint32_t set, Error *error) {
    LIST(VkDescriptorSetLayoutBinding) bindings = {0};
    LIST_EACH (const Binding, buffer, &pipeline->needs.bindings) {
        if (buffer->slot.set == set) {
            LIST_ADD(scratch, &bindings,
                     (VkDescriptorSetLayoutBinding){.binding = buffer->slot.binding,
                                                    .descriptorType = descriptor_type(buffer),
                                                    .descriptorCount = buffer->count,
                                                    .stageFlags = pipeline_stages(pipeline)});
        }
    }
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = (uint32_t)bindings.count,
                                            .pBindings = bindings.items};
    return VULKAN_CREATE(error, &pipeline->set_layouts[set], vkCreateDescriptorSetLayout, gpu->device, &info);
}

static bool create_layout(Gpu *gpu, Arena *scratch, GpuPipeline *pipeline, Error *error) {
    LIST_EACH (const Binding, buffer, &pipeline->needs.bindings) {
        pipeline->set_count = MAX_OF(pipeline->set_count, buffer->slot.set + 1);
    }
    pipeline->set_layouts = ARENA_NEW(&pipeline->arena, VkDescriptorSetLayout, pipeline->set_count);
    for (uint32_t set = 0; set < pipeline->set_count; set++) {
        if (!create_set_layout(gpu, scratch, pipeline, set, error)) {
            return false;
        }
    }
    VkPushConstantRange push = {.stageFlags = pipeline_stages(pipeline), .size = push_range_bytes(pipeline)};
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = pipeline->set_count,
        .pSetLayouts = pipeline->set_layouts,
        .pushConstantRangeCount = push.size > 0,
        .pPushConstantRanges = &push,
    };
    return VULKAN_CREATE(error, &pipeline->layout, vkCreatePipelineLayout, gpu->device, &info);
}

static const VkSpecializationInfo *specialization(Arena *scratch, const SpecValues *values) {
    VkSpecializationMapEntry *entries = ARENA_NEW(scratch, VkSpecializationMapEntry, values->count);
    uint64_t *data = ARENA_NEW(scratch, uint64_t, values->count);
    for (size_t i = 0; i < values->count; i++) {
        Scalar value = values->items[i].value;
        entries[i] = (VkSpecializationMapEntry){values->items[i].id, (uint32_t)(i * sizeof *data),
                                                scalar_size(value.type)};
        scalar_store(value, &data[i], 0);
    }
    VkSpecializationInfo info = {(uint32_t)values->count, entries, values->count * sizeof *data, data};
    return values->count ? arena_copy(scratch, &info, sizeof info) : NULL;
}

static bool create_stage(Gpu *gpu, Arena *scratch, const GpuPipeline *pipeline, size_t index,
                         VkPipelineShaderStageCreateInfo *stage, Error *error) {
    const Shader *shader = &pipeline->stages.items[index];
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = pipeline->subgroup_size,
    };
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = pipeline->subgroup_size ? arena_copy(scratch, &size, sizeof size) : NULL,
        .flags = subgroups_stage_flags(pipeline),
        .stage = pipeline->needs.is_compute ? VK_SHADER_STAGE_COMPUTE_BIT
                 : index == 0               ? VK_SHADER_STAGE_RAYGEN_BIT_KHR
                                            : VK_SHADER_STAGE_CALLABLE_BIT_KHR,
        .pName = pipeline->entries.items[index],
        .pSpecializationInfo = specialization(scratch, &shader->spec),
    };
    ShaderCode code =
        gpu->instance.messenger ? spirv_without_debug_claims(scratch, shader->code) : shader->code;
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.count * sizeof *code.words,
                                     .pCode = code.words};
    return VULKAN_CREATE(error, &stage->module, vkCreateShaderModule, gpu->device, &info);
}

static bool create_handle(Gpu *gpu, const GpuPipeline *pipeline,
                          const VkPipelineShaderStageCreateInfo *stages, VkPipelineCreateFlags flags,
                          VkPipeline *handle, Error *error) {
    if (!pipeline->needs.is_compute) {
        return ray_tracing_create(gpu, pipeline, stages, flags, handle, error);
    }
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .flags = flags,
                                        .stage = stages[0],
                                        .layout = pipeline->layout};
    return VULKAN_CREATE(error, handle, vkCreateComputePipelines, gpu->device, VK_NULL_HANDLE, 1, &info);
}

// From SPIR-V to a pipeline, as an application with no pipeline cache would.
static bool compile(Gpu *gpu, Arena *scratch, const GpuPipeline *pipeline, bool keeps_code,
                    VkPipeline *handle, ValidationLog *log, Error *error) {
    VkPipelineShaderStageCreateInfo *stages =
        ARENA_NEW(scratch, VkPipelineShaderStageCreateInfo, pipeline->stages.count);
    VkPipelineCreateFlags flags =
        gpu_info(gpu)->has_statistics ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0;
    flags |= keeps_code ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0;
    bool ok = true;
    for (size_t i = 0; ok && i < pipeline->stages.count; i++) {
        ok = create_stage(gpu, scratch, pipeline, i, &stages[i], error);
    }
    ok = ok && validation_is_clean(log, error) && create_handle(gpu, pipeline, stages, flags, handle, error);
    for (size_t i = 0; i < pipeline->stages.count; i++) {
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    }
    return ok;
}

// A clock that stands still while other work, or a container's quota, keeps this thread from a CPU.
static double own_time_ns(void) {
    uint64_t now_ns = 0;
    uint64_t waited_ns = 0;
    do { // a wait between the two readings would count in only one of them
        waited_ns = os_thread_waited_ns();
        now_ns = os_now_ns();
    } while (waited_ns != os_thread_waited_ns());
    return (double)(now_ns - waited_ns);
}

// Keeping its code slows a build, so where that is timed the code comes from a second one.
static bool keeps_code_at_once(const Gpu *gpu) {
    return gpu->desc.disassembles && gpu->desc.only_compiles && gpu_info(gpu)->has_statistics;
}

static bool disassemble(Gpu *gpu, Arena *scratch, GpuPipeline *pipeline, ValidationLog *log, Error *error) {
    if (keeps_code_at_once(gpu)) {
        return disassembly_read(gpu, pipeline, pipeline->handle, error);
    }
    VkPipeline second = VK_NULL_HANDLE;
    bool ok = compile(gpu, scratch, pipeline, true, &second, log, error) &&
              disassembly_read(gpu, pipeline, second, error);
    vkDestroyPipeline(gpu->device, second, NULL);
    return ok;
}

static bool compile_timed(Gpu *gpu, Arena *scratch, GpuPipeline *pipeline, ValidationLog *log,
                          double *time_ns, Error *error) {
    double start_ns = own_time_ns();
    bool ok = compile(gpu, scratch, pipeline, keeps_code_at_once(gpu), &pipeline->handle, log, error);
    *time_ns = own_time_ns() - start_ns;
    return ok;
}

static bool retake_if_short(Gpu *gpu, Arena *scratch, GpuPipeline *pipeline, ValidationLog *log,
                            Error *error) {
    PipelineFacts *facts = &pipeline->facts;
    bool is_timed = !facts->is_instrument && gpu->desc.cold_compiles && !gpu->desc.only_compiles &&
                    gpu_info(gpu)->kind != DEVICE_SOFTWARE;
    for (BuildTries tries = build_tries_start(facts->compile_ns); is_timed && tries.wants_another;) {
        // First, since a driver does not compile what it still holds.
        vkDestroyPipeline(gpu->device, pipeline->handle, NULL);
        pipeline->handle = VK_NULL_HANDLE;
        double again_ns = 0;
        if (!compile_timed(gpu, scratch, pipeline, log, &again_ns, error)) {
            return false;
        }
        build_tries_add(&tries, again_ns);
        facts->compile_ns = tries.best_ns;
    }
    return true;
}

bool pipeline_compile(Gpu *gpu, GpuPipeline *pipeline, Error *error) {
    Arena scratch = {0};
    ValidationLog log = {0};
    validation_divert(&log);
    double time_ns = 0;
    bool ok = create_layout(gpu, &scratch, pipeline, error) &&
              compile_timed(gpu, &scratch, pipeline, &log, &time_ns, error);
    // A build for a later logical device may find a cache in the driver's memory.
    if (ok && pipeline->facts.compile_ns == 0) {
        pipeline->facts.compile_ns = time_ns;
        ok = retake_if_short(gpu, &scratch, pipeline, &log, error) &&
             (!gpu_info(gpu)->has_statistics || statistics_read(gpu, pipeline, error)) &&
             (!gpu->desc.disassembles || !pipeline->facts.executables || pipeline->facts.is_instrument ||
              disassemble(gpu, &scratch, pipeline, &log, error));
    }
    validation_divert(NULL);
    arena_free(&scratch);
    return ok && validation_is_clean(&log, error);
}

void pipeline_unbuild(Gpu *gpu, GpuPipeline *pipeline) {
    gpu_buffer_destroy(gpu, pipeline->shader_table);
    vkDestroyPipeline(gpu->device, pipeline->handle, NULL);
    vkDestroyPipelineLayout(gpu->device, pipeline->layout, NULL);
    for (uint32_t set = 0; set < pipeline->set_count; set++) {
        vkDestroyDescriptorSetLayout(gpu->device, pipeline->set_layouts[set], NULL);
    }
    pipeline->shader_table = NULL;
    pipeline->handle = VK_NULL_HANDLE;
    pipeline->layout = VK_NULL_HANDLE;
    pipeline->set_count = 0;
}
