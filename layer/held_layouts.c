#include "held_layouts.h"

#include <stdlib.h>

typedef struct {
    uint64_t holders;
    bool is_destroyed; // by the program
    bool has_allocator;
    VkAllocationCallbacks allocator;
} Hold;

// A pipeline's layout or a set's. Handles of the two kinds may be equal, so the second's key is flipped.
typedef struct {
    VkPipelineLayout pipeline;
    VkDescriptorSetLayout set;
} AnyLayout;

static uint64_t key_of(AnyLayout layout) {
    return layout.set ? ~KEY(layout.set) : KEY(layout.pipeline);
}

// The pipeline's layout, then those of the sets. Any may be null.
static AnyLayout layout_at(const PipelineRecipe *recipe, size_t i) {
    return i ? (AnyLayout){.set = recipe->set_layouts.items[i - 1]} : (AnyLayout){recipe->layout};
}

static void destroy_now(const Device *device, AnyLayout layout, const VkAllocationCallbacks *allocator) {
    if (layout.set) {
        device->next.DestroyDescriptorSetLayout(device->handle, layout.set, allocator);
    } else {
        device->next.DestroyPipelineLayout(device->handle, layout.pipeline, allocator);
    }
}

static bool hold_one(Device *device, uint64_t key) {
    Hold *hold = map_find(&device->held_layouts, key);
    if (!hold && (!(hold = LAYER_NEW(Hold, 1)) || !map_put(&device->held_layouts, key, hold))) {
        free(hold);
        return false;
    }
    hold->holders++;
    return true;
}

static void release_first(Device *device, const PipelineRecipe *recipe, size_t count) {
    for (size_t i = 0; i < count; i++) {
        AnyLayout layout = layout_at(recipe, i);
        Hold *hold = map_find(&device->held_layouts, key_of(layout));
        if (hold && --hold->holders == 0) {
            map_take(&device->held_layouts, key_of(layout));
            if (hold->is_destroyed) {
                destroy_now(device, layout, hold->has_allocator ? &hold->allocator : NULL);
            }
            free(hold);
        }
    }
}

bool layouts_hold(Device *device, const PipelineRecipe *recipe) {
    bool ok = true;
    pthread_mutex_lock(&device->lock);
    for (size_t i = 0; ok && i <= recipe->set_layouts.count; i++) {
        uint64_t key = key_of(layout_at(recipe, i));
        ok = !key || hold_one(device, key);
        if (!ok) {
            release_first(device, recipe, i);
        }
    }
    pthread_mutex_unlock(&device->lock);
    return ok;
}

void layouts_release(Device *device, const PipelineRecipe *recipe) {
    pthread_mutex_lock(&device->lock);
    release_first(device, recipe, recipe->set_layouts.count + 1);
    pthread_mutex_unlock(&device->lock);
}

static void destroy_or_defer(Device *device, AnyLayout layout, const VkAllocationCallbacks *allocator) {
    pthread_mutex_lock(&device->lock);
    Hold *hold = map_find(&device->held_layouts, key_of(layout));
    if (hold) {
        *hold = (Hold){hold->holders, true, allocator != NULL, allocator ? *allocator : hold->allocator};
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

const Hook layout_hooks[] = {HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
                             HOOK(DestroyDescriptorSetLayout, destroy_set_layout),
                             {0}};
