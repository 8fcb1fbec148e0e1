#include "samplers.h"

#include <stdlib.h>

#include "gpu/vulkan_values.h"

typedef struct {
    VkSamplerCreateInfo info; // without its chain
    VkSamplerReductionMode reduction;
    bool converts_ycbcr;
} TrackedSampler;

// Finds a Vulkan value in a table of ours, or else the table's end.
#define PLACE_IN(table, value, place)                                            \
    for ((place) = 0; (place) < COUNT_OF(table) && (table)[place] != (value);) { \
        (place)++;                                                               \
    }

static const char *describe_edges(const VkSamplerCreateInfo *info, uint32_t axes, Sampler *sampler) {
    PLACE_IN(vulkan_wraps, info->addressModeU, sampler->wrap);
    if (sampler->wrap == COUNT_OF(vulkan_wraps)) {
        return "mirrors once and then clamps";
    }
    if ((axes > 1 && info->addressModeV != info->addressModeU) ||
        (axes > 2 && info->addressModeW != info->addressModeU)) {
        return "wraps each axis in its own way";
    }
    return sampler->wrap == WRAP_BORDER && info->borderColor > VK_BORDER_COLOR_INT_TRANSPARENT_BLACK
               ? "has a border that is not transparent black"
               : NULL;
}

// At a level of detail of 0 or less, only the filter for magnifying applies.
static const char *describe_filters(const VkSamplerCreateInfo *info, uint32_t levels, Sampler *sampler) {
    sampler->linear = info->magFilter == VK_FILTER_LINEAR;
    sampler->unnormalized = info->unnormalizedCoordinates;
    sampler->mips_otherwise = levels > 1 && !sampler->unnormalized &&
                              (info->mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR) != sampler->linear;
    if (info->magFilter > VK_FILTER_LINEAR || (info->minFilter != info->magFilter && info->maxLod > 0)) {
        return "has a cubic filter, or one for magnifying and another for minifying";
    }
    bool shifts_levels = info->mipLodBias != 0 || info->minLod > 0 || info->maxLod < (float)(levels - 1);
    return levels > 1 && !sampler->unnormalized && shifts_levels ? "biases or limits the level of detail"
                                                                 : NULL;
}

const char *sampler_describe(Saving *saving, VkSampler handle, SampledExtent extent, Sampler *sampler) {
    const TrackedSampler *tracked = map_find(&saving->samplers, KEY(handle));
    if (!tracked || tracked->converts_ycbcr || tracked->info.flags) {
        return !tracked                  ? "no longer exists"
               : tracked->converts_ycbcr ? "converts from YCbCr"
                                         : "has creation flags";
    }
    *sampler = (Sampler){0};
    PLACE_IN(vulkan_reductions, tracked->reduction, sampler->reduction);
    if (tracked->info.compareEnable) {
        PLACE_IN(vulkan_shadow_tests, tracked->info.compareOp, sampler->shadow);
    }
    if (sampler->reduction == COUNT_OF(vulkan_reductions) ||
        sampler->shadow == COUNT_OF(vulkan_shadow_tests) ||
        (tracked->info.compareEnable && !sampler->shadow)) {
        return "has a comparison or reduction that a case cannot give";
    }
    const char *flaw = describe_edges(&tracked->info, extent.axes, sampler);
    return flaw ? flaw : describe_filters(&tracked->info, extent.levels, sampler);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_sampler(VkDevice handle, const VkSamplerCreateInfo *info,
                                                     const VkAllocationCallbacks *allocator,
                                                     VkSampler *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreateSampler(handle, info, allocator, made);
    if (result == VK_SUCCESS) {
        const VkSamplerReductionModeCreateInfo *reduction =
            chain_find(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
        TrackedSampler sampler = {
            *info, reduction ? reduction->reductionMode : vulkan_reductions[REDUCTION_MEAN],
            chain_find(info->pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO) != NULL};
        TRACK(&device->saving->samplers, *made, sampler);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_sampler(VkDevice handle, VkSampler sampler,
                                                  const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    free(map_take(&device->saving->samplers, KEY(sampler)));
    device->next.DestroySampler(handle, sampler, allocator);
}

const Hook sampler_hooks[] = {
    HOOK(CreateSampler, create_sampler), HOOK(DestroySampler, destroy_sampler), {0}};
