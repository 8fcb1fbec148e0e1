// Pipelines and shader objects, and the descriptor sets that go with them.
#include "host.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MODULE_WORDS = 4096 };

static const VkPushConstantRange push_range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                               32}; // more than any module reads

uint32_t hash_text(const char *text) {
    uint32_t hash = 2166136261;
    for (; *text; text++) {
        hash = (hash ^ (uint8_t)*text) * 16777619;
    }
    return hash;
}

// Returns its size in bytes.
static size_t read_module(const char *name, uint32_t *words) {
    char path[4096] = {0};
    if (readlink("/proc/self/exe", path, sizeof path / 2) < 0) {
        fail(name, "cannot find the program's folder");
    }
    snprintf(strrchr(path, '/'), sizeof path / 2, "/%s.spv", name);
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail(path, "cannot open it");
    }
    size_t count = fread(words, sizeof *words, MOST_MODULE_WORDS, file);
    fclose(file);
    return count * sizeof *words;
}

// Returns the number of sets.
static uint32_t make_layouts(Host *host, const KernelDesc *desc, Kernel *kernel) {
    uint32_t set = 0;
    for (; set < MOST_SETS; set++) {
        VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
        VkDescriptorSetLayoutCreateInfo info = {
            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings,
            .flags = desc->push_descriptors ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0};
        for (const Binding *b = desc->bindings; b < desc->bindings + MOST_BINDINGS; b++) {
            if (b->count && b->set == set) {
                bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    b->binding, b->type, b->count, b->stages ? b->stages : VK_SHADER_STAGE_COMPUTE_BIT,
                    b->immutable};
            }
        }
        if (!info.bindingCount) {
            break;
        }
        const VkDescriptorBindingFlags each = desc->binding_flags;
        const VkDescriptorBindingFlags all[MOST_BINDINGS] = {each, each, each, each};
        VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, info.bindingCount, all};
        if (desc->flags & VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) {
            info.flags |= VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
        }
        info.pNext = each ? &flags : NULL;
        if (each & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT) {
            info.flags |= VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT;
        }
        CHECK(vkCreateDescriptorSetLayout(host->device, &info, NULL, &kernel->sets[set]));
        host_own(host, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, kernel->sets[set]);
    }
    VkPipelineLayoutCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = set,
                                       .pSetLayouts = kernel->sets, .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &push_range};
    CHECK(vkCreatePipelineLayout(host->device, &info, NULL, &kernel->layout));
    host_own(host, VK_OBJECT_TYPE_PIPELINE_LAYOUT, kernel->layout);
    return set;
}

static VkPipeline make_pipeline(const Host *host, const KernelDesc *desc, VkPipelineLayout layout,
                                const VkShaderCreateInfoEXT *shader) {
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = shader->codeSize, .pCode = shader->pCode};
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = desc->flags, .layout = layout,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, desc->stage_next, desc->stage_flags,
                  shader->stage, .pName = shader->pName, .pSpecializationInfo = shader->pSpecializationInfo}};
    if (desc->build == BUILD_INLINE_MODULE) {
        info.stage.pNext = &code;
    } else {
        CHECK(vkCreateShaderModule(host->device, &code, NULL, &info.stage.module));
    }
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(host->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(host->device, info.stage.module, NULL);
    return pipeline;
}

Kernel kernel_new(Host *host, KernelDesc desc) {
    desc.name = desc.name ? desc.name : host->scene;
    if (!desc.bindings[0].count) {
        desc.bindings[0] = (Binding){0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
        desc.bindings[1] = (Binding){0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    }
    Kernel kernel = {.factor = hash_text(desc.name) | 1};
    uint32_t set_count = make_layouts(host, &desc, &kernel);
    uint32_t words[MOST_MODULE_WORDS];
    VkSpecializationMapEntry entry = {.size = sizeof kernel.factor};
    VkSpecializationInfo constants = {1, &entry, sizeof kernel.factor, &kernel.factor};
    VkShaderCreateInfoEXT shader = {VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                    .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                    .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                    .codeSize = read_module(desc.module ? desc.module : "stir", words),
                                    .pCode = words,
                                    .pName = "main",
                                    .setLayoutCount = set_count,
                                    .pSetLayouts = kernel.sets,
                                    .pushConstantRangeCount = 1,
                                    .pPushConstantRanges = &push_range,
                                    .pSpecializationInfo = &constants};
    Owned made;
    if (desc.build == BUILD_SHADER_OBJECT) {
        CHECK(DEVICE_FUNCTION(host, vkCreateShadersEXT)(host->device, 1, &shader, NULL, &kernel.shader));
        made = (Owned){VK_OBJECT_TYPE_SHADER_EXT, kernel.shader};
    } else {
        kernel.pipeline = make_pipeline(host, &desc, kernel.layout, &shader);
        made = (Owned){VK_OBJECT_TYPE_PIPELINE, kernel.pipeline};
    }
    host_own(host, made.type, made.handle);
    if (!desc.nameless) {
        VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                              made.type, (uintptr_t)made.handle, desc.name};
        CHECK(vkSetDebugUtilsObjectNameEXT(host->device, &name));
    }
    return kernel;
}

void kernel_bind(Host *host, VkCommandBuffer commands, const Kernel *kernel) {
    if (kernel->shader) {
        VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
        DEVICE_FUNCTION(host, vkCmdBindShadersEXT)(commands, 1, &stage, &kernel->shader);
    } else {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->pipeline);
    }
}

VkDescriptorSet set_new(Host *host, VkDescriptorSetLayout layout) {
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        host->descriptor_pool, 1, &layout};
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(host->device, &info, &set));
    return set;
}

// Vulkan ignores the two pointers that do not go with the type, and so must a layer.
VkWriteDescriptorSet set_write(VkDescriptorSet set, uint32_t binding, VkDescriptorType type, uint32_t count,
                               const void *infos) {
    return (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = binding,
                                  .descriptorCount = count,
                                  .descriptorType = type,
                                  .pImageInfo = infos,
                                  .pBufferInfo = infos,
                                  .pTexelBufferView = infos};
}

void set_update(Host *host, VkWriteDescriptorSet write) {
    vkUpdateDescriptorSets(host->device, 1, &write, 0, NULL);
}

void set_bind(VkCommandBuffer commands, const Kernel *kernel, VkDescriptorSet set) {
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel->layout, 0, 1, &set, 0, NULL);
}
