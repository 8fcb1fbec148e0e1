// The descriptor sets of a work's dispatches.
#include "gpu/internal.h"

static const VkDescriptorType types[] = {
    [BINDING_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [BINDING_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
};

VkDescriptorType descriptor_type(const Binding *binding) {
    return types[binding->kind];
}

bool descriptors_create_pool(Gpu *gpu, const GpuPass *passes, size_t count, VkDescriptorPool *pool,
                             Error *error) {
    VkDescriptorPoolSize sizes[COUNT_OF(types)];
    for (size_t kind = 0; kind < COUNT_OF(types); kind++) {
        sizes[kind] = (VkDescriptorPoolSize){types[kind], 1}; // no count may be zero
    }
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    for (const GpuPass *pass = passes; pass < passes + count; pass++) {
        if (pass->dispatch) {
            info.maxSets += pass->pipeline->set_count;
            LIST_EACH (const Binding, binding, &pass->pipeline->needs.bindings) {
                sizes[binding->kind].descriptorCount += binding->count;
            }
        }
    }
    return VULKAN_CREATE(error, pool, vkCreateDescriptorPool, gpu->device, &info);
}

bool descriptors_write(Gpu *gpu, VkDescriptorPool pool, const GpuPass *pass, VkDescriptorSet *sets,
                       Error *error) {
    const GpuPipeline *pipeline = pass->pipeline;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool,
                                        .descriptorSetCount = pipeline->set_count,
                                        .pSetLayouts = pipeline->set_layouts};
    if (pipeline->set_count && !VULKAN(error, vkAllocateDescriptorSets, gpu->device, &info, sets)) {
        return false;
    }
    const GpuRange *bound = pass->bound;
    LIST_EACH (const Binding, binding, &pipeline->needs.bindings) {
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = sets[binding->slot.set],
            .dstBinding = binding->slot.binding,
            .descriptorCount = 1,
            .descriptorType = descriptor_type(binding),
            .pBufferInfo = &(VkDescriptorBufferInfo){bound->buffer->handle,
                                                     bound->buffer->start + bound->offset, bound->range},
        };
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
        bound++;
    }
    return true;
}
