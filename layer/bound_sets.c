#include "bound_sets.h"

#include <stdlib.h>

#include "base/random.h"

#define MOST_HASHED_ELEMENTS 16 // of one array, since every dispatch pays for them

typedef struct {
    VkDescriptorSet handle; // else one of the next two, or nothing
    DescriptorSet *pushed;
    bool is_in_buffer;
    LIST(uint32_t) offsets;
} BoundSet;

typedef struct BoundSets {
    BoundSet at[MOST_SETS];
} BoundSets;

BoundBinding bound_binding(const CommandBuffer *commands, Slot slot) {
    static const BoundSet nothing;
    const BoundSet *bound = commands->sets && slot.set < MOST_SETS ? &commands->sets->at[slot.set] : &nothing;
    const DescriptorSet *set =
        bound->handle ? map_find(&commands->device->saving->sets, KEY(bound->handle)) : bound->pushed;
    const SetBinding *binding = set ? set_layout_binding(set->layout, slot.binding) : NULL;
    if (!binding || binding->flaw) {
        return (BoundBinding){binding               ? binding->flaw
                              : bound->is_in_buffer ? "is in a descriptor buffer"
                                                    : "is in no descriptor set"};
    }
    bool has_offsets = is_dynamic(binding->type) && bound->offsets.count == set->layout->dynamic_count;
    return (BoundBinding){NULL, binding, set->descriptors + binding->first,
                          binding->has_samplers ? set->layout->samplers + binding->first : NULL,
                          has_offsets ? bound->offsets.items + binding->first_dynamic : NULL};
}

uint32_t bound_count(BoundBinding bound, const Binding *binding) {
    uint32_t declared = !binding->is_array ? 1 : binding->count ? binding->count : UINT32_MAX;
    return bound.layout ? MIN_OF(bound.layout->count, declared) : 0;
}

// A program may bind from an offset to the end of a buffer. That length says nothing of the work unless the
// module asks for it, and would make a case of each offset. So the whole buffer's length stands for it.
static uint64_t telling_size(const Binding *binding, BufferRange range) {
    return range.is_open && binding_is_buffer(binding) && !binding->asks_length ? range.offset + range.bytes
                                                                                : range.bytes;
}

uint64_t bound_sizes_hash(const CommandBuffer *commands, const Kernel *kernel) {
    uint64_t hash = 0;
    for (size_t i = 0; kernel->interface && i < kernel->interface->bindings.count; i++) {
        const Binding *binding = &kernel->interface->bindings.items[i];
        BoundBinding bound = binding->used ? bound_binding(commands, binding->slot) : (BoundBinding){0};
        for (uint32_t k = 0;
             bound.descriptors && k < MIN_OF(bound_count(bound, binding), MOST_HASHED_ELEMENTS); k++) {
            hash = random_at(hash, telling_size(binding, bound.descriptors[k].range));
        }
    }
    return hash;
}

void bound_sets_free(CommandBuffer *commands) {
    for (size_t i = 0; commands->sets && i < MOST_SETS; i++) {
        descriptor_set_free(commands->sets->at[i].pushed);
        free(commands->sets->at[i].offsets.items);
    }
    free(commands->sets);
}

// Null when it cannot be kept.
static BoundSet *place_of(Device *device, VkCommandBuffer handle, uint32_t number) {
    CommandBuffer *commands = command_buffer_of(device, handle);
    if (!commands || number >= MOST_SETS) {
        return NULL;
    }
    commands->sets = commands->sets ? commands->sets : LAYER_NEW(BoundSets, 1);
    return commands->sets ? &commands->sets->at[number] : NULL;
}

static void unbind(BoundSet *bound) {
    descriptor_set_free(bound->pushed);
    bound->offsets.count = 0;
    *bound = (BoundSet){.offsets = bound->offsets};
}

static VkShaderStageFlags stages_of(VkPipelineBindPoint point) {
    return point == VK_PIPELINE_BIND_POINT_COMPUTE ? VK_SHADER_STAGE_COMPUTE_BIT : 0;
}

// ---- Sets

static void note_sets(Device *device, VkCommandBuffer handle, const BindSets2 *info) {
    uint32_t next_offset = 0;
    for (uint32_t i = 0; info->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT && i < info->setCount; i++) {
        BoundSet *bound = place_of(device, handle, info->firstSet + i);
        if (!bound) {
            return;
        }
        unbind(bound);
        bound->handle = info->pSets[i];
        const DescriptorSet *set =
            info->dynamicOffsetCount ? map_find(&device->saving->sets, KEY(bound->handle)) : NULL;
        while (set && bound->offsets.count < set->layout->dynamic_count &&
               next_offset < info->dynamicOffsetCount &&
               LAYER_ADD(&bound->offsets, info->pDynamicOffsets[next_offset])) {
            next_offset++;
        }
    }
}

static VKAPI_ATTR void VKAPI_CALL bind_sets(VkCommandBuffer handle, VkPipelineBindPoint point,
                                            VkPipelineLayout layout, uint32_t first, uint32_t count,
                                            const VkDescriptorSet *sets, uint32_t offset_count,
                                            const uint32_t *offsets) {
    Device *device = device_of(handle);
    device->next.CmdBindDescriptorSets(handle, point, layout, first, count, sets, offset_count, offsets);
    note_sets(
        device, handle,
        &(BindSets2){.stageFlags = stages_of(point), layout, first, count, sets, offset_count, offsets});
}

static VKAPI_ATTR void VKAPI_CALL bind_sets_2(VkCommandBuffer handle, const BindSets2 *info) {
    Device *device = device_of(handle);
    device->next.CmdBindDescriptorSets2(handle, info);
    note_sets(device, handle, info);
}

// ---- Push descriptors

// Earlier pushes stay while the layout does. Null when it cannot be kept, as for a layout that is given only
// in a chain.
static DescriptorSet *pushed_set(Device *device, VkCommandBuffer handle, VkPipelineLayout of,
                                 uint32_t number) {
    BoundSet *bound = place_of(device, handle, number);
    if (!bound) {
        return NULL;
    }
    const PipelineLayout *layouts = map_find(&device->saving->pipeline_layouts, KEY(of));
    SetLayout *layout = layouts ? layouts->sets[number] : NULL;
    if (!layout || !bound->pushed || !set_layouts_equal(bound->pushed->layout, layout)) {
        unbind(bound);
        bound->pushed = descriptor_set_create(layout);
    }
    return bound->pushed;
}

static void note_push(Device *device, VkCommandBuffer handle, const PushSet2 *info) {
    if (info->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT) {
        DescriptorSet *set = pushed_set(device, handle, info->layout, info->set);
        for (uint32_t i = 0; i < info->writeCount; i++) {
            descriptor_set_write(device->saving, set, &info->pWrites[i]);
        }
    }
}

static VKAPI_ATTR void VKAPI_CALL push_set(VkCommandBuffer handle, VkPipelineBindPoint point,
                                           VkPipelineLayout layout, uint32_t set, uint32_t count,
                                           const VkWriteDescriptorSet *writes) {
    Device *device = device_of(handle);
    device->next.CmdPushDescriptorSet(handle, point, layout, set, count, writes);
    note_push(device, handle, &(PushSet2){.stageFlags = stages_of(point), layout, set, count, writes});
}

static VKAPI_ATTR void VKAPI_CALL push_set_2(VkCommandBuffer handle, const PushSet2 *info) {
    Device *device = device_of(handle);
    device->next.CmdPushDescriptorSet2(handle, info);
    note_push(device, handle, info);
}

static void note_template(Device *device, VkCommandBuffer handle, const PushTemplate2 *info) {
    const UpdateTemplate *template = map_find(&device->saving->templates, KEY(info->updateTemplate));
    if (template && template->is_for_compute) {
        descriptor_set_fill(device->saving, pushed_set(device, handle, info->layout, info->set), template,
                            info->pData);
    }
}

static VKAPI_ATTR void VKAPI_CALL push_template(VkCommandBuffer handle, VkDescriptorUpdateTemplate template,
                                                VkPipelineLayout layout, uint32_t set, const void *data) {
    Device *device = device_of(handle);
    device->next.CmdPushDescriptorSetWithTemplate(handle, template, layout, set, data);
    note_template(device, handle, &(PushTemplate2){.updateTemplate = template, layout, set, data});
}

static VKAPI_ATTR void VKAPI_CALL push_template_2(VkCommandBuffer handle, const PushTemplate2 *info) {
    Device *device = device_of(handle);
    note_template(device, handle, info); // first, since the validation layer writes its own handles into it
    device->next.CmdPushDescriptorSetWithTemplate2(handle, info);
}

// ---- Descriptor buffers, whose contents only the driver can read

static void note_buffers(Device *device, VkCommandBuffer handle, const SetBufferOffsets2 *info) {
    for (uint32_t i = 0; info->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT && i < info->setCount; i++) {
        BoundSet *bound = place_of(device, handle, info->firstSet + i);
        if (bound) {
            unbind(bound);
            bound->is_in_buffer = true;
        }
    }
}

static VKAPI_ATTR void VKAPI_CALL set_buffer_offsets(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                     VkPipelineLayout layout, uint32_t first, uint32_t count,
                                                     const uint32_t *buffers, const VkDeviceSize *offsets) {
    Device *device = device_of(handle);
    device->next.CmdSetDescriptorBufferOffsetsEXT(handle, point, layout, first, count, buffers, offsets);
    note_buffers(device, handle, &(SetBufferOffsets2){.stageFlags = stages_of(point), layout, first, count});
}

static VKAPI_ATTR void VKAPI_CALL set_buffer_offsets_2(VkCommandBuffer handle,
                                                       const SetBufferOffsets2 *info) {
    Device *device = device_of(handle);
    device->next.CmdSetDescriptorBufferOffsets2EXT(handle, info);
    note_buffers(device, handle, info);
}

const Hook bound_set_hooks[] = {HOOK(CmdBindDescriptorSets, bind_sets),
                                HOOK(CmdBindDescriptorSets2, bind_sets_2),
                                HOOK(CmdPushDescriptorSet, push_set),
                                HOOK(CmdPushDescriptorSet2, push_set_2),
                                HOOK(CmdPushDescriptorSetWithTemplate, push_template),
                                HOOK(CmdPushDescriptorSetWithTemplate2, push_template_2),
                                HOOK(CmdSetDescriptorBufferOffsetsEXT, set_buffer_offsets),
                                HOOK(CmdSetDescriptorBufferOffsets2EXT, set_buffer_offsets_2),
                                {0}};
