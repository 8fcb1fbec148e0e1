#include "set_layouts.h"

#include <stdlib.h>
#include <string.h>

#define MOST_KEPT_IN_BINDING 4096 // bindless tables have millions

static int by_number(const void *a, const void *b) {
    uint32_t first = ((const SetBinding *)a)->number;
    uint32_t second = ((const SetBinding *)b)->number;
    return (first > second) - (first < second);
}

const SetBinding *set_layout_binding(const SetLayout *layout, uint32_t number) {
    return layout->bindings.count ? bsearch(&(SetBinding){number}, layout->bindings.items,
                                            layout->bindings.count, sizeof(SetBinding), by_number)
                                  : NULL;
}

bool set_layouts_equal(const SetLayout *a, const SetLayout *b) {
    bool equal = a->bindings.count == b->bindings.count;
    for (size_t i = 0; equal && i < a->bindings.count; i++) {
        const SetBinding *ours = &a->bindings.items[i];
        const SetBinding *theirs = &b->bindings.items[i];
        equal = ours->number == theirs->number && ours->count == theirs->count &&
                ours->type == theirs->type && ours->flaw == theirs->flaw &&
                ours->has_samplers == theirs->has_samplers;
    }
    return equal && memcmp(a->samplers, b->samplers, a->kept * sizeof(VkSampler)) == 0;
}

SetLayout *set_layout_share(SetLayout *layout) {
    if (layout) {
        layout->users++;
    }
    return layout;
}

void set_layout_release(void *layout) {
    SetLayout *released = layout;
    if (released && --released->users == 0) {
        free(released->bindings.items);
        free(released->samplers);
        free(released);
    }
}

static bool add_binding(SetLayout *layout, const VkDescriptorSetLayoutBinding *given,
                        VkDescriptorBindingFlags flags) {
    VkDescriptorType type = given->descriptorType;
    SetBinding binding = {given->binding, given->descriptorCount, type, flags, .first = layout->kept};
    binding.flaw = flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT ? "may be updated after it is bound"
                   : type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK   ? "is an inline uniform block"
                   : binding.count > MOST_KEPT_IN_BINDING              ? "has more than 4096 descriptors"
                                                                       : NULL;
    binding.has_samplers =
        (type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) &&
        given->pImmutableSamplers && binding.count && !binding.flaw;
    layout->kept += binding.flaw ? 0 : binding.count;
    return LAYER_ADD(&layout->bindings, binding);
}

static bool fill_layout(SetLayout *layout, const VkDescriptorSetLayoutCreateInfo *info) {
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        if (!add_binding(layout, &info->pBindings[i],
                         flags && flags->bindingCount ? flags->pBindingFlags[i] : 0)) {
            return false;
        }
    }
    layout->samplers = LAYER_NEW(VkSampler, layout->kept);
    if (!layout->samplers) {
        return false;
    }
    LIST_EACH (const SetBinding, binding, &layout->bindings) {
        if (binding->has_samplers) {
            memcpy(layout->samplers + binding->first,
                   info->pBindings[binding - layout->bindings.items].pImmutableSamplers,
                   binding->count * sizeof(VkSampler));
        }
    }
    if (layout->bindings.items) {
        qsort(layout->bindings.items, layout->bindings.count, sizeof(SetBinding), by_number);
    }
    LIST_EACH (SetBinding, binding, &layout->bindings) {
        binding->first_dynamic = layout->dynamic_count;
        layout->dynamic_count += is_dynamic(binding->type) ? binding->count : 0;
    }
    return true;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_set_layout(VkDevice handle,
                                                        const VkDescriptorSetLayoutCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkDescriptorSetLayout *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreateDescriptorSetLayout(handle, info, allocator, made);
    SetLayout *layout = result == VK_SUCCESS ? set_layout_share(LAYER_NEW(SetLayout, 1)) : NULL;
    if (layout && !(fill_layout(layout, info) && map_put(&device->saving->set_layouts, KEY(*made), layout))) {
        set_layout_release(layout);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_set_layout(VkDevice handle, VkDescriptorSetLayout layout,
                                                     const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    set_layout_release(map_take(&device->saving->set_layouts, KEY(layout)));
    device->next.DestroyDescriptorSetLayout(handle, layout, allocator);
}

static void pipeline_layout_free(void *layout) {
    for (size_t i = 0; layout && i < MOST_SETS; i++) {
        set_layout_release(((PipelineLayout *)layout)->sets[i]);
    }
    free(layout);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_layout(VkDevice handle,
                                                             const VkPipelineLayoutCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkPipelineLayout *made) {
    Device *device = device_of(handle);
    Saving *saving = device->saving;
    VkResult result = device->next.CreatePipelineLayout(handle, info, allocator, made);
    PipelineLayout *layout = result == VK_SUCCESS ? LAYER_NEW(PipelineLayout, 1) : NULL;
    for (uint32_t i = 0; layout && i < MIN_OF(info->setLayoutCount, MOST_SETS); i++) {
        layout->sets[i] = set_layout_share(map_find(&saving->set_layouts, KEY(info->pSetLayouts[i])));
    }
    if (layout && !map_put(&saving->pipeline_layouts, KEY(*made), layout)) {
        pipeline_layout_free(layout);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout,
                                                          const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    pipeline_layout_free(map_take(&device->saving->pipeline_layouts, KEY(layout)));
    device->next.DestroyPipelineLayout(handle, layout, allocator);
}

void set_layouts_close(Saving *saving) {
    map_clear(&saving->pipeline_layouts, pipeline_layout_free);
    map_clear(&saving->set_layouts, set_layout_release);
}

const Hook set_layout_hooks[] = {HOOK(CreateDescriptorSetLayout, create_set_layout),
                                 HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
                                 HOOK(CreatePipelineLayout, create_pipeline_layout),
                                 HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
                                 {0}};
