// What the device can do with a texel format.
#include <inttypes.h>

#include "gpu/internal.h"
#include "gpu/vulkan_values.h"

static bool format_serves(const Gpu *gpu, const Image *image, GpuUses uses, Error *why_not) {
    static const struct {
        GpuUses use;
        VkFormatFeatureFlags of_image, of_buffer;
        const char *doing;
    } needs[] = {
        {GPU_USE_SAMPLED, VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
         "sampling; choose another format"},
        {GPU_USE_STORAGE, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT,
         "storage; choose another format"},
        {GPU_USE_ATOMICS, VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT,
         VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT, "atomics; choose another format"},
        {GPU_USE_LINEAR, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT, 0,
         "linear filtering; give a nearest sampler"},
        {GPU_USE_REDUCTION, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_MINMAX_BIT, 0,
         "min and max samplers; choose another format, such as r32f"},
    };
    VkFormatProperties offered;
    vkGetPhysicalDeviceFormatProperties(gpu->physical.handle, vulkan_formats[image->format], &offered);
    bool is_buffer = image->dimension == IMAGE_BUFFER;
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (uses & needs[i].use && (is_buffer ? needs[i].of_buffer & ~offered.bufferFeatures
                                              : needs[i].of_image & ~offered.optimalTilingFeatures)) {
            return FAIL(why_not, EXIT_DEVICE_FAILED, "the device lacks %s %s for %s",
                        texel_info(image->format)->name, is_buffer ? "texel buffers" : "images",
                        needs[i].doing);
        }
    }
    return true;
}

static bool size_fits(const Gpu *gpu, const Image *image, GpuUses uses, Error *why_not) {
    VkImageCreateInfo info = image_create_info(image, uses);
    VkImageFormatProperties most;
    VkResult result = vkGetPhysicalDeviceImageFormatProperties(
        gpu->physical.handle, info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED) {
        return FAIL(why_not, EXIT_DEVICE_FAILED, "the device lacks %s for a %s; choose another format",
                    texel_info(image->format)->name, image_kind_name(image->dimension, false));
    }
    return vulkan_succeeded(result, "vkGetPhysicalDeviceImageFormatProperties", why_not) &&
           within(image->size[0], most.maxExtent.width, "texels in x", why_not) &&
           within(image->size[1], most.maxExtent.height, "texels in y", why_not) &&
           within(image->size[2], most.maxExtent.depth, "texels in z", why_not) &&
           within(image->layers, most.maxArrayLayers, "layers", why_not) &&
           within(image->levels, most.maxMipLevels, "mip levels", why_not) &&
           within(image_texels(image) * texel_size(texel_info(image->format)),
                  MIN_OF(most.maxResourceSize, gpu->physical.max_allocation_bytes), "bytes", why_not);
}

// The rules of vkCmdCopyBufferToImage for a depth aspect.
static bool depths_can_be_copied(const Gpu *gpu, const Image *image, QueueKind queue, Error *why_not) {
    for (uint32_t level = 0; level < image->levels; level++) {
        if (image_level(image, level).first * texel_size(texel_info(image->format)) % 4) {
            return FAIL(why_not, EXIT_BAD_INPUT, "its level %u would start in the middle of a word; use d32f",
                        level);
        }
    }
    return device_queue(gpu_info(gpu), queue) == QUEUE_GRAPHICS ||
           FAIL(why_not, EXIT_DEVICE_FAILED,
                "only a graphics queue can fill a depth image; give --queue graphics");
}

bool gpu_admit_image(const Gpu *gpu, const Image *image, GpuUses uses, QueueKind queue, Error *why_not) {
    if (!format_serves(gpu, image, uses, why_not)) {
        return false;
    }
    if (image->dimension == IMAGE_BUFFER) {
        return within(image->size[0], gpu_info(gpu)->limits.buffer_texels, "texels", why_not);
    }
    return size_fits(gpu, image, uses, why_not) &&
           (!texel_info(image->format)->is_depth || depths_can_be_copied(gpu, image, queue, why_not));
}
