#include "recipe.h"

#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

static int compare_ids(const void *left, const void *right) {
    uint32_t a = ((const LayerConstant *)left)->id;
    uint32_t b = ((const LayerConstant *)right)->id;
    return (a > b) - (a < b);
}

static bool read_stage(const char *entry, const VkSpecializationInfo *given, PipelineRecipe *recipe) {
    for (uint32_t i = 0; given && i < given->mapEntryCount; i++) {
        const VkSpecializationMapEntry *place = &given->pMapEntries[i];
        LayerConstant constant = {place->constantID, (uint32_t)MIN_OF(place->size, sizeof constant.bits)};
        memcpy(&constant.bits, (const uint8_t *)given->pData + place->offset, constant.bytes);
        if (!LAYER_ADD(&recipe->constants, constant)) {
            return false;
        }
    }
    if (recipe->constants.count) {
        qsort(recipe->constants.items, recipe->constants.count, sizeof(LayerConstant), compare_ids);
    }
    recipe->entry = entry ? layer_copy(entry, strlen(entry) + 1) : layer_alloc(1, 1);
    return recipe->entry != NULL;
}

static void read_chain(Device *device, const VkBaseInStructure *link, PipelineRecipe *recipe) {
    for (; link; link = link->pNext) {
        const void *any = link;
        if (link->sType == STRUCTURE_PIPELINE_FLAGS_2) {
            recipe->create_flags = ((const PipelineFlags2 *)any)->flags;
            recipe->has_flags_2 = true;
        } else if (link->sType == VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT) {
            recipe->robustness = *(const VkPipelineRobustnessCreateInfoEXT *)any;
        } else if (link->sType ==
                   VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO) {
            recipe->subgroup_size =
                ((const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *)any)->requiredSubgroupSize;
        } else if (link->sType == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO) {
            const VkShaderModuleCreateInfo *module = any;
            recipe->module =
                recipe->module ? recipe->module : module_code_of(device, module->pCode, module->codeSize);
        } else if (link->sType == VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT) {
            const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *given = any;
            recipe->opaque_hash = XXH3_64bits(given->pIdentifier, given->identifierSize);
        } else if (link->sType == VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT) {
            recipe->name = ((const VkDebugUtilsObjectNameInfoEXT *)any)->pObjectName;
        } else if (link->sType != VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO) {
            recipe->has_unknown_state = true;
        }
    }
}

static uint32_t robustness_of(const Device *device, VkPipelineRobustnessBufferBehaviorEXT behaviour) {
    switch (behaviour) {
    case VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT:
        return 0;
    case VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT:
        return KERNEL_ROBUST;
    case VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT:
        return KERNEL_ROBUST | KERNEL_ROBUST_2;
    default:
        return device->robustness;
    }
}

static uint32_t flag_if(uint64_t condition, uint32_t flag) {
    return condition ? flag : 0;
}

bool recipe_of_pipeline(Device *device, const VkComputePipelineCreateInfo *info, PipelineRecipe *recipe) {
    const VkPipelineShaderStageCreateInfo *stage = &info->stage;
    *recipe = (PipelineRecipe){.module = map_find(&device->modules, KEY(stage->module)),
                               .create_flags = info->flags,
                               .stage_flags = stage->flags,
                               .layout = info->layout};
    read_chain(device, info->pNext, recipe);
    read_chain(device, stage->pNext, recipe); // second, since a stage's robustness beats its pipeline's
    recipe->flags = robustness_of(device, recipe->robustness.storageBuffers) |
                    flag_if(stage->flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                            KERNEL_FULL_SUBGROUPS) |
                    flag_if(stage->flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT,
                            KERNEL_ANY_SUBGROUP_SIZE) |
                    flag_if(recipe->create_flags & VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
                            KERNEL_DESCRIPTOR_BUFFERS);
    return read_stage(stage->pName, stage->pSpecializationInfo, recipe);
}

bool recipe_of_shader_object(Device *device, const ShaderObjectInfo *info, PipelineRecipe *recipe) {
    *recipe = (PipelineRecipe){
        .module =
            info->codeType == SHADER_CODE_SPIRV ? module_code_of(device, info->pCode, info->codeSize) : NULL,
        .opaque_hash = info->codeType == SHADER_CODE_SPIRV ? 0 : XXH3_64bits(info->pCode, info->codeSize),
        .flags = KERNEL_SHADER_OBJECT | device->robustness |
                 flag_if(info->flags & SHADER_FULL_SUBGROUPS, KERNEL_FULL_SUBGROUPS) |
                 flag_if(info->flags & SHADER_ANY_SUBGROUP_SIZE, KERNEL_ANY_SUBGROUP_SIZE),
        .create_flags = info->flags};
    read_chain(device, info->pNext, recipe);
    bool ok = read_stage(info->pName, info->pSpecializationInfo, recipe);
    for (uint32_t i = 0; ok && i < info->setLayoutCount; i++) {
        ok = LAYER_ADD(&recipe->set_layouts, info->pSetLayouts[i]);
    }
    for (uint32_t i = 0; ok && i < info->pushConstantRangeCount; i++) {
        ok = LAYER_ADD(&recipe->push_ranges, info->pPushConstantRanges[i]);
    }
    return ok;
}

void recipe_free(PipelineRecipe *recipe) {
    free(recipe->entry);
    free(recipe->constants.items);
    free(recipe->set_layouts.items);
    free(recipe->push_ranges.items);
    *recipe = (PipelineRecipe){0};
}

uint64_t recipe_hash(const PipelineRecipe *recipe) {
    const uint64_t state[] = {recipe->module ? recipe->module->hash : recipe->opaque_hash, recipe->flags,
                              recipe->subgroup_size};
    uint64_t hash = XXH3_64bits(state, sizeof state);
    hash = XXH3_64bits_withSeed(recipe->entry, strlen(recipe->entry), hash);
    return XXH3_64bits_withSeed(recipe->constants.items, recipe->constants.count * sizeof(LayerConstant),
                                hash);
}

static VkPipeline build_shader_object(const Device *device, const PipelineRecipe *recipe, ShaderCode code,
                                      const VkPipelineShaderStageCreateInfo *stage) {
    ShaderObjectInfo info = {.sType = STRUCTURE_SHADER_OBJECT,
                             .pNext = stage->pNext,
                             .flags = (VkFlags)recipe->create_flags,
                             .stage = stage->stage,
                             .codeType = SHADER_CODE_SPIRV,
                             .codeSize = code.count * sizeof *code.words,
                             .pCode = code.words,
                             .pName = stage->pName,
                             .setLayoutCount = (uint32_t)recipe->set_layouts.count,
                             .pSetLayouts = recipe->set_layouts.items,
                             .pushConstantRangeCount = (uint32_t)recipe->push_ranges.count,
                             .pPushConstantRanges = recipe->push_ranges.items,
                             .pSpecializationInfo = stage->pSpecializationInfo};
    VkPipeline made = VK_NULL_HANDLE;
    return device->next.CreateShadersEXT(device->handle, 1, &info, NULL, &made) == VK_SUCCESS
               ? made
               : VK_NULL_HANDLE;
}

static VkPipeline build_pipeline(const Device *device, const PipelineRecipe *recipe, ShaderCode code,
                                 const VkPipelineShaderStageCreateInfo *stage) {
    const uint64_t not_for_twins =
        VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    PipelineFlags2 flags = {STRUCTURE_PIPELINE_FLAGS_2, NULL, recipe->create_flags & ~not_for_twins};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .pNext = recipe->has_flags_2 ? &flags : NULL,
                                        .flags = recipe->has_flags_2 ? 0 : (VkFlags)flags.flags,
                                        .stage = *stage,
                                        .layout = recipe->layout};
    VkPipelineRobustnessCreateInfoEXT robustness = recipe->robustness;
    if (robustness.sType) {
        robustness.pNext = info.pNext;
        info.pNext = &robustness;
    }
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = code.count * sizeof *code.words,
                                       .pCode = code.words};
    if (device->next.CreateShaderModule(device->handle, &module, NULL, &info.stage.module) != VK_SUCCESS) {
        return VK_NULL_HANDLE;
    }
    VkPipeline made = VK_NULL_HANDLE;
    VkResult result =
        device->next.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &made);
    device->next.DestroyShaderModule(device->handle, info.stage.module, NULL);
    return result == VK_SUCCESS ? made : VK_NULL_HANDLE;
}

VkPipeline recipe_build(const Device *device, const PipelineRecipe *recipe, ShaderCode code,
                        const VkSpecializationInfo *constants) {
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = recipe->subgroup_size};
    VkPipelineShaderStageCreateInfo stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .pNext = recipe->subgroup_size ? &size : NULL,
                                             .flags = recipe->stage_flags,
                                             .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                             .pName = recipe->entry,
                                             .pSpecializationInfo = constants};
    if (recipe->has_unknown_state) {
        return VK_NULL_HANDLE;
    }
    return recipe->flags & KERNEL_SHADER_OBJECT ? build_shader_object(device, recipe, code, &stage)
                                                : build_pipeline(device, recipe, code, &stage);
}
