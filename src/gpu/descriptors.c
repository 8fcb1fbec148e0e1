// The descriptor sets of a work's dispatches.
#include "gpu/internal.h"

// The types that can be supplied are Vulkan's first.
enum { TYPE_COUNT = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1 };

VkDescriptorType descriptor_type(const Binding *binding) {
    bool is_storage = binding->image.is_storage;
    switch (binding->kind) {
    case BINDING_UNIFORM_BUFFER:
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case BINDING_TEXEL_BUFFER:
        return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case BINDING_IMAGE:
        return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case BINDING_SAMPLER:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case BINDING_IMAGE_SAMPLER:
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    default:
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    }
}

const char *descriptor_indexing_feature(const Binding *binding) {
    static const char *const features[TYPE_COUNT] = {
        [VK_DESCRIPTOR_TYPE_SAMPLER] = "shaderSampledImageArrayDynamicIndexing",
        [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = "shaderSampledImageArrayDynamicIndexing",
        [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = "shaderSampledImageArrayDynamicIndexing",
        [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = "shaderStorageImageArrayDynamicIndexing",
        [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] = "shaderUniformTexelBufferArrayDynamicIndexing",
        [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] = "shaderStorageTexelBufferArrayDynamicIndexing",
        [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] = "shaderUniformBufferArrayDynamicIndexing",
        [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] = "shaderStorageBufferArrayDynamicIndexing",
    };
    return features[descriptor_type(binding)];
}

bool descriptors_create_pool(Gpu *gpu, const GpuPass *passes, size_t count, VkDescriptorPool *pool,
                             Error *error) {
    VkDescriptorPoolSize sizes[TYPE_COUNT];
    for (uint32_t type = 0; type < TYPE_COUNT; type++) {
        sizes[type] = (VkDescriptorPoolSize){type, 1}; // no count may be zero
    }
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    for (const GpuPass *pass = passes; pass < passes + count; pass++) {
        if (pass->dispatch) {
            info.maxSets += pass->pipeline->set_count;
            LIST_EACH (const Binding, binding, &pass->pipeline->needs.bindings) {
                sizes[descriptor_type(binding)].descriptorCount += binding->count;
            }
        }
    }
    return VULKAN_CREATE(error, pool, vkCreateDescriptorPool, gpu->device, &info);
}

// `write` says where.
static bool write_one(Gpu *gpu, Views *views, const Binding *binding, const GpuDescriptor *bound,
                      VkWriteDescriptorSet write, Error *error) {
    VkDescriptorBufferInfo buffer = {0};
    VkDescriptorImageInfo image = {0};
    VkBufferView texels = VK_NULL_HANDLE;
    bool ok = !binding_takes_sampler(binding) || samplers_get(gpu, bound->sampler, &image.sampler, error);
    if (binding_is_buffer(binding)) {
        buffer = (VkDescriptorBufferInfo){bound->buffer->handle, bound->buffer->start + bound->offset,
                                          bound->range};
    } else if (binding->kind == BINDING_TEXEL_BUFFER) {
        ok = views_add_buffer(gpu, views, bound, &texels, error);
    } else if (binding_takes_image(binding)) {
        image.imageLayout = bound->image->layout;
        ok = ok && views_add_image(gpu, views, binding, bound, &image.imageView, error);
    }
    if (ok) { // it reads only the one of these that suits the type
        write.pBufferInfo = &buffer;
        write.pImageInfo = &image;
        write.pTexelBufferView = &texels;
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    return ok;
}

bool descriptors_write(Gpu *gpu, VkDescriptorPool pool, Views *views, const GpuPass *pass,
                       VkDescriptorSet *sets, Error *error) {
    const GpuPipeline *pipeline = pass->pipeline;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool,
                                        .descriptorSetCount = pipeline->set_count,
                                        .pSetLayouts = pipeline->set_layouts};
    if (pipeline->set_count && !VULKAN(error, vkAllocateDescriptorSets, gpu->device, &info, sets)) {
        return false;
    }
    const GpuDescriptor *bound = pass->bound;
    LIST_EACH (const Binding, binding, &pipeline->needs.bindings) {
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = sets[binding->slot.set],
            .dstBinding = binding->slot.binding,
            .descriptorCount = 1,
            .descriptorType = descriptor_type(binding),
        };
        for (; write.dstArrayElement < binding->count; write.dstArrayElement++) {
            if (!write_one(gpu, views, binding, bound++, write, error)) {
                return false;
            }
        }
    }
    return true;
}
