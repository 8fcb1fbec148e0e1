#include "gpu/pipeline_subgroups.h"

#include "spirv/names.h"

static bool uses_cooperative_matrices(const ShaderRequirements *needs) {
    LIST_EACH (const uint32_t, capability, &needs->capabilities) {
        if (*capability == CAPABILITY_COOPERATIVE_MATRIX || *capability == SpvCapabilityCooperativeMatrixNV) {
            return true;
        }
    }
    return false;
}

// From SPIR-V 1.6 a driver may pick a subgroup size for each pipeline, which would make variants differ in
// more than the user changed. So the usual size is required of it, unless any was asked for.
void subgroups_settle(const DeviceInfo *info, GpuPipeline *pipeline) {
    const ShaderRequirements *needs = &pipeline->needs;
    uint32_t size = pipeline->asked_subgroup_size ? pipeline->asked_subgroup_size : info->subgroup_size;
    bool has_matrices =
        uses_cooperative_matrices(needs); // VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10770
    pipeline->full_subgroups = needs->is_compute && (pipeline->asked_full_subgroups || has_matrices);
    if (pipeline->any_subgroup_size) {
        pipeline->subgroup_size = 0;
    } else if (!info->has_subgroup_size_control || !needs->is_compute) {
        pipeline->subgroup_size = size == info->subgroup_size ? 0 : size;
    } else {
        bool may_vary =
            needs->spirv_version >= 0x00010600 && info->min_subgroup_size != info->max_subgroup_size;
        pipeline->subgroup_size = pipeline->asked_subgroup_size || may_vary || has_matrices ? size : 0;
    }
}

static bool size_is_offered(const DeviceInfo *info, uint32_t size, Error *why_not) {
    if (!info->has_subgroup_size_control) {
        return FAIL(why_not, EXIT_DEVICE_FAILED,
                    "the device lacks subgroupSizeControl for compute shaders; its subgroups have %u threads",
                    info->subgroup_size);
    }
    if (info->min_subgroup_size == info->max_subgroup_size && size != info->subgroup_size) {
        return FAIL(why_not, EXIT_BAD_INPUT,
                    "it asks for subgroups of %u threads, and the device offers only %u", size,
                    info->subgroup_size);
    }
    return (size >= info->min_subgroup_size && size <= info->max_subgroup_size && !(size & (size - 1))) ||
           FAIL(why_not, EXIT_BAD_INPUT,
                "it asks for subgroups of %u threads, and the device offers the powers of two from %u to %u",
                size, info->min_subgroup_size, info->max_subgroup_size);
}

// VUID-VkPipelineShaderStageCreateInfo-pNext-02757, flags-02758 and flags-02759
static bool fills_subgroups(const DeviceInfo *info, const GpuPipeline *pipeline, Error *why_not) {
    uint32_t width = pipeline->needs.workgroup_size[0];
    uint32_t size = pipeline->any_subgroup_size ? info->max_subgroup_size
                    : pipeline->subgroup_size   ? pipeline->subgroup_size
                                                : info->subgroup_size;
    bool has_matrices = uses_cooperative_matrices(&pipeline->needs);
    return width % MAX_OF(size, 1) == 0 ||
           FAIL(why_not, EXIT_BAD_INPUT,
                "%s a workgroup size in x that is a multiple of the %ssubgroup size, %u, and it has %u; "
                "change that size%s",
                has_matrices ? "cooperative matrices take" : "full subgroups take",
                pipeline->any_subgroup_size ? "largest " : "", size, width,
                has_matrices ? "" : ", or leave out --full-subgroups");
}

bool subgroups_admit(FeatureSet *features, const Physical *physical, const GpuPipeline *pipeline,
                     Error *why_not) {
    const DeviceInfo *info = &physical->info;
    if ((pipeline->subgroup_size && !size_is_offered(info, pipeline->subgroup_size, why_not)) ||
        (pipeline->full_subgroups && !fills_subgroups(info, pipeline, why_not))) {
        return false;
    }
    return (!pipeline->subgroup_size && !subgroups_stage_flags(pipeline)) ||
           features_add(features, physical, NEED_SUBGROUP_SIZE, why_not) ||
           FAIL_AT(why_not, "it asks for %s, and ",
                   pipeline->full_subgroups ? "full subgroups" : "subgroups of any size");
}

VkPipelineShaderStageCreateFlags subgroups_stage_flags(const GpuPipeline *pipeline) {
    bool varies = pipeline->any_subgroup_size && pipeline->needs.is_compute;
    return (pipeline->full_subgroups ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0) |
           (varies ? VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT : 0);
}
