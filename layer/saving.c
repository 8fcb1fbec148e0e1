#include "saving.h"

#include <stdlib.h>
#include <string.h>

#include "buffers.h"
#include "descriptors.h"
#include "images.h"
#include "snapshot_choice.h"

bool saving_open(Device *device, const VkDeviceCreateInfo *info) {
    const VkPhysicalDeviceVulkan12Features *core =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceImagelessFramebufferFeatures *own =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES);
    Saving *saving = device->saving = LAYER_NEW(Saving, 1);
    if (!saving) {
        return false;
    }
    const char *budget = getenv(LAYER_DATA_BUDGET);
    const char *only = getenv(LAYER_ONLY);
    saving->budget = budget ? strtoull(budget, NULL, 10) : 0;
    saving->has_imageless_framebuffers =
        (core && core->imagelessFramebuffer) || (own && own->imagelessFramebuffer);
    saving->only = only ? layer_copy(only, strlen(only) + 1) : NULL;
    saving->store = store_open(saving->budget);
    saving->choice = choice_open(saving->store);
    return saving->store && saving->choice;
}

void saving_close(Device *device) {
    Saving *saving = device->saving;
    if (saving) {
        choice_close(saving->choice);
        store_close(saving->store);
        descriptors_close(saving);
        map_clear(&saving->samplers, free);
        images_close(saving);
        buffers_close(saving);
        free(saving->only);
        free(saving);
    }
}

void *saving_track(HandleMap *map, uint64_t key, const void *record, size_t size) {
    void *copy = layer_copy(record, size);
    if (copy && !map_put(map, key, copy)) {
        free(copy);
        return NULL;
    }
    return copy;
}
