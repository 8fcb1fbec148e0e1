#include "descriptors.h"

#include <stdlib.h>
#include <string.h>

#include "images.h"

typedef LIST(DescriptorSet *) SetPool;

DescriptorSet *descriptor_set_create(SetLayout *layout) {
    DescriptorSet *set = layout ? layer_alloc(sizeof *set + layout->kept * sizeof(Descriptor), 1) : NULL;
    if (set) {
        set->layout = set_layout_share(layout);
    }
    return set;
}

void descriptor_set_free(void *set) {
    if (set) {
        set_layout_release(((DescriptorSet *)set)->layout);
        free(set);
    }
}

// ---- Updates

// An update that is longer than its binding runs on into the following ones.
typedef struct {
    DescriptorSet *set;
    const SetBinding *binding;
    uint32_t element;
} SetCursor;

static SetCursor cursor_at(DescriptorSet *set, uint32_t binding, uint32_t element) {
    return (SetCursor){set, set ? set_layout_binding(set->layout, binding) : NULL, element};
}

// Null for one that is not kept.
static Descriptor *cursor_take(SetCursor *cursor) {
    while (cursor->binding && cursor->element >= cursor->binding->count) {
        const SetLayout *layout = cursor->set->layout;
        cursor->element -= cursor->binding->count;
        if (++cursor->binding == layout->bindings.items + layout->bindings.count) {
            cursor->binding = NULL;
        }
    }
    uint32_t element = cursor->element++;
    return cursor->binding && !cursor->binding->flaw
               ? &cursor->set->descriptors[cursor->binding->first + element]
               : NULL;
}

typedef enum { SOURCE_NONE, SOURCE_BUFFER, SOURCE_TEXELS, SOURCE_IMAGE } DescriptorSource;

static DescriptorSource source_of(VkDescriptorType type) {
    return type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE            ? SOURCE_IMAGE
           : type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER   ? SOURCE_TEXELS
           : type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC ? SOURCE_BUFFER
                                                               : SOURCE_NONE;
}

// A template's data need not be aligned.
static Descriptor read_descriptor(Saving *saving, VkDescriptorType type, const void *data) {
    if (source_of(type) == SOURCE_BUFFER) {
        VkDescriptorBufferInfo info;
        memcpy(&info, data, sizeof info);
        return (Descriptor){buffer_range(saving, info.buffer, info.offset, info.range)};
    }
    if (source_of(type) == SOURCE_TEXELS) {
        VkBufferView handle;
        memcpy(&handle, data, sizeof(VkBufferView));
        const TexelView *view = map_find(&saving->texel_views, KEY(handle));
        return view ? (Descriptor){view->range, .format = view->format} : (Descriptor){0};
    }
    VkDescriptorImageInfo info;
    memcpy(&info, data, sizeof info);
    const ImageView *view =
        type == VK_DESCRIPTOR_TYPE_SAMPLER ? NULL : map_find(&saving->image_views, KEY(info.imageView));
    uint64_t bytes = !view ? 0 : view->flaw ? 1 : image_bytes(&view->shape);
    return (Descriptor){{.bytes = bytes}, info.imageView, info.sampler, info.imageLayout};
}

static void update(Saving *saving, DescriptorSet *set, const VkDescriptorUpdateTemplateEntry *entry,
                   const void *data) {
    SetCursor cursor = cursor_at(set, entry->dstBinding, entry->dstArrayElement);
    for (size_t i = 0; source_of(entry->descriptorType) && i < entry->descriptorCount; i++) {
        Descriptor *descriptor = cursor_take(&cursor);
        if (descriptor) {
            *descriptor = read_descriptor(saving, entry->descriptorType,
                                          (const uint8_t *)data + entry->offset + i * entry->stride);
        }
    }
}

void descriptor_set_write(Saving *saving, DescriptorSet *set, const VkWriteDescriptorSet *write) {
    const Bytes sources[] = {
        [SOURCE_BUFFER] = {(const uint8_t *)write->pBufferInfo, sizeof(VkDescriptorBufferInfo)},
        [SOURCE_TEXELS] = {(const uint8_t *)write->pTexelBufferView, sizeof(VkBufferView)},
        [SOURCE_IMAGE] = {(const uint8_t *)write->pImageInfo, sizeof(VkDescriptorImageInfo)},
    };
    Bytes first = sources[source_of(write->descriptorType)];
    VkDescriptorUpdateTemplateEntry entry = {write->dstBinding, write->dstArrayElement,
                                             write->descriptorCount, write->descriptorType,
                                             .stride = first.size};
    if (first.data) {
        update(saving, set, &entry, first.data);
    }
}

void descriptor_set_fill(Saving *saving, DescriptorSet *set, const UpdateTemplate *template,
                         const void *data) {
    for (uint32_t i = 0; template && i < template->count; i++) {
        update(saving, set, &template->entries[i], data);
    }
}

static void copy_descriptors(Saving *saving, const VkCopyDescriptorSet *copy) {
    SetCursor from =
        cursor_at(map_find(&saving->sets, KEY(copy->srcSet)), copy->srcBinding, copy->srcArrayElement);
    SetCursor to =
        cursor_at(map_find(&saving->sets, KEY(copy->dstSet)), copy->dstBinding, copy->dstArrayElement);
    for (uint32_t i = 0; i < copy->descriptorCount; i++) {
        const Descriptor *source = cursor_take(&from);
        Descriptor *target = cursor_take(&to);
        if (target) {
            *target = source ? *source : (Descriptor){0};
        }
        if (target && source && from.binding->has_samplers) {
            target->sampler = from.set->layout->samplers[source - from.set->descriptors];
        }
    }
}

static VKAPI_ATTR void VKAPI_CALL update_sets(VkDevice handle, uint32_t write_count,
                                              const VkWriteDescriptorSet *writes, uint32_t copy_count,
                                              const VkCopyDescriptorSet *copies) {
    Device *device = device_of(handle);
    device->next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
    for (uint32_t i = 0; i < write_count; i++) {
        descriptor_set_write(device->saving, map_find(&device->saving->sets, KEY(writes[i].dstSet)),
                             &writes[i]);
    }
    for (uint32_t i = 0; i < copy_count; i++) {
        copy_descriptors(device->saving, &copies[i]);
    }
}

// ---- Templates

static VKAPI_ATTR VkResult VKAPI_CALL create_template(VkDevice handle,
                                                      const VkDescriptorUpdateTemplateCreateInfo *info,
                                                      const VkAllocationCallbacks *allocator,
                                                      VkDescriptorUpdateTemplate *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreateDescriptorUpdateTemplate(handle, info, allocator, made);
    size_t bytes = info->descriptorUpdateEntryCount * sizeof(VkDescriptorUpdateTemplateEntry);
    UpdateTemplate *template = result == VK_SUCCESS ? layer_alloc(sizeof *template + bytes, 1) : NULL;
    if (template) {
        template->is_for_compute = info->pipelineBindPoint == VK_PIPELINE_BIND_POINT_COMPUTE;
        template->count = info->descriptorUpdateEntryCount;
        memcpy(template->entries, info->pDescriptorUpdateEntries, bytes);
        if (!map_put(&device->saving->templates, KEY(*made), template)) {
            free(template);
        }
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_template(VkDevice handle, VkDescriptorUpdateTemplate template,
                                                   const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    free(map_take(&device->saving->templates, KEY(template)));
    device->next.DestroyDescriptorUpdateTemplate(handle, template, allocator);
}

static VKAPI_ATTR void VKAPI_CALL update_with_template(VkDevice handle, VkDescriptorSet set,
                                                       VkDescriptorUpdateTemplate template,
                                                       const void *data) {
    Device *device = device_of(handle);
    Saving *saving = device->saving;
    device->next.UpdateDescriptorSetWithTemplate(handle, set, template, data);
    descriptor_set_fill(saving, map_find(&saving->sets, KEY(set)),
                        map_find(&saving->templates, KEY(template)), data);
}

// ---- Pools. Vulkan lets one thread at a time use each.

static void add_set(Saving *saving, SetPool *pool, VkDescriptorSet handle, VkDescriptorSetLayout layout) {
    DescriptorSet *set = descriptor_set_create(map_find(&saving->set_layouts, KEY(layout)));
    if (set && LAYER_ADD(pool, set)) {
        set->handle = handle;
        set->place = pool->count - 1;
        map_put(&saving->sets, KEY(handle), set);
    } else {
        descriptor_set_free(set);
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL allocate_sets(VkDevice handle, const VkDescriptorSetAllocateInfo *info,
                                                    VkDescriptorSet *made) {
    Device *device = device_of(handle);
    Saving *saving = device->saving;
    VkResult result = device->next.AllocateDescriptorSets(handle, info, made);
    SetPool *pool = map_find(&saving->set_pools, KEY(info->descriptorPool));
    pool = pool ? pool : TRACK(&saving->set_pools, info->descriptorPool, (SetPool){0});
    for (uint32_t i = 0; pool && result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        add_set(saving, pool, made[i], info->pSetLayouts[i]);
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL free_sets(VkDevice handle, VkDescriptorPool from, uint32_t count,
                                                const VkDescriptorSet *freed) {
    Device *device = device_of(handle);
    SetPool *pool = map_find(&device->saving->set_pools, KEY(from));
    for (uint32_t i = 0; pool && i < count; i++) {
        DescriptorSet *set = map_take(&device->saving->sets, KEY(freed[i]));
        if (set) {
            DescriptorSet *last = pool->items[--pool->count];
            last->place = set->place;
            pool->items[last->place] = last;
            descriptor_set_free(set);
        }
    }
    return device->next.FreeDescriptorSets(handle, from, count, freed);
}

static void pool_free(void *freed) {
    SetPool *pool = freed;
    LIST_EACH (DescriptorSet *, set, pool) {
        descriptor_set_free(*set);
    }
    free(pool->items);
    free(pool);
}

static void forget_pool(Saving *saving, VkDescriptorPool handle) {
    SetPool *pool = map_take(&saving->set_pools, KEY(handle));
    if (pool) {
        LIST_EACH (DescriptorSet *, set, pool) {
            map_take(&saving->sets, KEY((*set)->handle));
        }
        pool_free(pool);
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL reset_pool(VkDevice handle, VkDescriptorPool pool,
                                                 VkDescriptorPoolResetFlags flags) {
    Device *device = device_of(handle);
    forget_pool(device->saving, pool);
    return device->next.ResetDescriptorPool(handle, pool, flags);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pool(VkDevice handle, VkDescriptorPool pool,
                                               const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    forget_pool(device->saving, pool);
    device->next.DestroyDescriptorPool(handle, pool, allocator);
}

void descriptors_close(Saving *saving) {
    map_clear(&saving->sets, NULL);
    map_clear(&saving->set_pools, pool_free);
    map_clear(&saving->templates, free);
    set_layouts_close(saving);
}

const Hook descriptor_hooks[] = {HOOK(UpdateDescriptorSets, update_sets),
                                 HOOK(CreateDescriptorUpdateTemplate, create_template),
                                 HOOK(DestroyDescriptorUpdateTemplate, destroy_template),
                                 HOOK(UpdateDescriptorSetWithTemplate, update_with_template),
                                 HOOK(AllocateDescriptorSets, allocate_sets),
                                 HOOK(FreeDescriptorSets, free_sets),
                                 HOOK(ResetDescriptorPool, reset_pool),
                                 HOOK(DestroyDescriptorPool, destroy_pool),
                                 {0}};
