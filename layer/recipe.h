// How a program made a compute pipeline or shader object: enough to know it again, and to make its twin.
#pragma once

#include "modules.h"

typedef struct {
    ModuleCode *module;   // null when the program gave only an identifier or a binary
    uint64_t opaque_hash; // of that
    char *entry;
    LIST(LayerConstant) constants; // by id
    uint32_t flags;                // KERNEL_ROBUST and the like
    uint32_t subgroup_size;
    const char *name; // in the program's memory; usually null

    uint64_t create_flags;
    bool has_flags_2;
    VkPipelineShaderStageCreateFlags stage_flags;
    VkPipelineRobustnessCreateInfoEXT robustness; // its sType is 0 when there is none
    bool has_unknown_state;                       // which a twin would lack

    VkPipelineLayout layout; // of a pipeline; a shader object has the next two
    LIST(VkDescriptorSetLayout) set_layouts;
    LIST(VkPushConstantRange) push_ranges;
} PipelineRecipe;

// False when there is no memory. The recipe is to be freed either way.
bool recipe_of_pipeline(Device *device, const VkComputePipelineCreateInfo *info, PipelineRecipe *recipe);
bool recipe_of_shader_object(Device *device, const ShaderObjectInfo *info, PipelineRecipe *recipe);
void recipe_free(PipelineRecipe *recipe);

uint64_t recipe_hash(const PipelineRecipe *recipe); // LayerKernel's

// The same pipeline or shader object from other code and constants; null on failure.
VkPipeline recipe_build(const Device *device, const PipelineRecipe *recipe, ShaderCode code,
                        const VkSpecializationInfo *constants);
