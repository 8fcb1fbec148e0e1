#include "held_layouts.h"

#include <stdlib.h>

// A pipeline's layout has one from its creation, when the program is its holder.
typedef struct {
    uint64_t holders;
    bool is_destroyed; // by the program
    bool has_allocator;
    VkAllocationCallbacks allocator;
    uint32_t set_count;
    VkDescriptorSetLayout sets[]; // that a pipeline's layout holds
} Hold;

// A pipeline's layout or a set's. Handles of the two kinds may be equal, so the second's key is flipped.
typedef struct {
    VkPipelineLayout pipeline;
    VkDescriptorSetLayout set;
} AnyLayout;

static uint64_t key_of(AnyLayout layout) {
    return layout.set ? ~KEY(layout.set) : KEY(layout.pipeline);
}

static void destroy_now(const Device *device, AnyLayout layout, const VkAllocationCallbacks *allocator) {
    if (layout.set) {
        device->next.DestroyDescriptorSetLayout(device->handle, layout.set, allocator);
    } else {
        device->next.DestroyPipelineLayout(device->handle, layout.pipeline, allocator);
    }
}

// Returns the hold when that was its last holder, for the caller to free.
static Hold *let_go(Device *device, AnyLayout layout) {
    Hold *hold = map_find(&device->held_layouts, key_of(layout));
    if (!hold || --hold->holders) {
        return NULL;
    }
    map_take(&device->held_layouts, key_of(layout));
    if (hold->is_destroyed) {
        destroy_now(device, layout, hold->has_allocator ? &hold->allocator : NULL);
    }
    return hold;
}

static void release_sets(Device *device, const VkDescriptorSetLayout *sets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(let_go(device, (AnyLayout){.set = sets[i]}));
    }
}

static void release_pipeline_layout(Device *device, VkPipelineLayout layout) {
    Hold *hold = let_go(device, (AnyLayout){layout});
    if (hold) {
        release_sets(device, hold->sets, hold->set_count);
    }
    free(hold);
}

// All or none. Any may be null.
static bool hold_sets(Device *device, const VkDescriptorSetLayout *sets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of((AnyLayout){.set = sets[i]});
        Hold *hold = map_find(&device->held_layouts, key);
        if (key && !hold && (!(hold = LAYER_NEW(Hold, 1)) || !map_put(&device->held_layouts, key, hold))) {
            free(hold);
            release_sets(device, sets, i);
            return false;
        }
        if (hold) {
            hold->holders++;
        }
    }
    return true;
}

bool layouts_hold(Device *device, const PipelineRecipe *recipe) {
    pthread_mutex_lock(&device->lock);
    Hold *hold = map_find(&device->held_layouts, KEY(recipe->layout));
    bool ok =
        hold || (!recipe->layout && hold_sets(device, recipe->set_layouts.items, recipe->set_layouts.count));
    if (hold) {
        hold->holders++;
    }
    pthread_mutex_unlock(&device->lock);
    return ok;
}

void layouts_release(Device *device, const PipelineRecipe *recipe) {
    pthread_mutex_lock(&device->lock);
    release_pipeline_layout(device, recipe->layout);
    release_sets(device, recipe->set_layouts.items, recipe->set_layouts.count);
    pthread_mutex_unlock(&device->lock);
}

void layouts_close(Device *device) {
    map_clear(&device->held_layouts, free);
}

static void note_pipeline_layout(Device *device, VkPipelineLayout layout,
                                 const VkPipelineLayoutCreateInfo *info) {
    Hold *hold = map_find(&device->held_layouts, KEY(layout));
    if (hold) { // a driver may give equal layouts one handle
        hold->holders++;
        return;
    }
    hold = layer_alloc(1, sizeof *hold + info->setLayoutCount * sizeof(VkDescriptorSetLayout));
    if (!hold || !hold_sets(device, info->pSetLayouts, info->setLayoutCount)) {
        free(hold);
        return;
    }
    for (hold->holders = 1; hold->set_count < info->setLayoutCount; hold->set_count++) {
        hold->sets[hold->set_count] = info->pSetLayouts[hold->set_count];
    }
    if (!map_put(&device->held_layouts, KEY(layout), hold)) {
        release_sets(device, hold->sets, hold->set_count);
        free(hold);
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_layout(VkDevice handle,
                                                             const VkPipelineLayoutCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkPipelineLayout *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreatePipelineLayout(handle, info, allocator, made);
    if (result == VK_SUCCESS) {
        pthread_mutex_lock(&device->lock);
        note_pipeline_layout(device, *made, info);
        pthread_mutex_unlock(&device->lock);
    }
    return result;
}

static void destroy_or_defer(Device *device, AnyLayout layout, const VkAllocationCallbacks *allocator) {
    pthread_mutex_lock(&device->lock);
    Hold *hold = map_find(&device->held_layouts, key_of(layout));
    if (hold) {
        hold->is_destroyed = true;
        hold->has_allocator = allocator != NULL;
        hold->allocator = allocator ? *allocator : hold->allocator;
        release_pipeline_layout(device, layout.pipeline);
    } else {
        destroy_now(device, layout, allocator);
    }
    pthread_mutex_unlock(&device->lock);
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout,
                                                          const VkAllocationCallbacks *allocator) {
    destroy_or_defer(device_of(handle), (AnyLayout){layout}, allocator);
}

static VKAPI_ATTR void VKAPI_CALL destroy_set_layout(VkDevice handle, VkDescriptorSetLayout layout,
                                                     const VkAllocationCallbacks *allocator) {
    destroy_or_defer(device_of(handle), (AnyLayout){.set = layout}, allocator);
}

const Hook layout_hooks[] = {HOOK(CreatePipelineLayout, create_pipeline_layout),
                             HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
                             HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
                             {0}};
