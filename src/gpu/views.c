// What descriptors of images and texel buffers point at: views, which a work owns, and samplers, which the
// logical device does.
#include "gpu/internal.h"
#include "gpu/vulkan_values.h"

static VkImageViewType view_type(const ImageFacts *declared) {
    static const VkImageViewType types[][2] = {
        [IMAGE_1D] = {VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
        [IMAGE_2D] = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
        [IMAGE_3D] = {VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
        [IMAGE_CUBE] = {VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY},
    };
    return types[declared->dimension][declared->arrayed];
}

bool views_add_image(Gpu *gpu, Views *views, const Binding *binding, const GpuDescriptor *bound,
                     VkImageView *view, Error *error) {
    VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = bound->image->handle,
        .viewType = view_type(&binding->image),
        .format = vulkan_formats[bound->image->shape.format],
        .subresourceRange =
            image_range(bound->image, bound->level, binding->image.is_storage ? 1 : bound->levels),
    };
    if (!VULKAN_CREATE(error, view, vkCreateImageView, gpu->device, &info)) {
        return false;
    }
    LIST_ADD(views->arena, &views->of_images, *view);
    return true;
}

bool views_add_buffer(Gpu *gpu, Views *views, const GpuDescriptor *bound, VkBufferView *view, Error *error) {
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = bound->buffer->handle,
        .format = vulkan_formats[bound->format],
        .offset = bound->buffer->start + bound->offset,
        .range = bound->range,
    };
    if (!VULKAN_CREATE(error, view, vkCreateBufferView, gpu->device, &info)) {
        return false;
    }
    LIST_ADD(views->arena, &views->of_buffers, *view);
    return true;
}

void views_destroy(Gpu *gpu, const Views *views) {
    LIST_EACH (const VkImageView, view, &views->of_images) {
        vkDestroyImageView(gpu->device, *view, NULL);
    }
    LIST_EACH (const VkBufferView, view, &views->of_buffers) {
        vkDestroyBufferView(gpu->device, *view, NULL);
    }
}

// A device allows few samplers, so equal ones are made once.
bool samplers_get(Gpu *gpu, Sampler wanted, VkSampler *handle, Error *error) {
    LIST_EACH (const KnownSampler, known, &gpu->samplers) {
        if (samplers_equal(known->sampler, wanted)) {
            *handle = known->handle;
            return true;
        }
    }
    VkSamplerReductionModeCreateInfo reduction = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
        .reductionMode = vulkan_reductions[wanted.reduction],
    };
    bool blends_levels = !wanted.unnormalized && wanted.linear != wanted.mips_otherwise;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .pNext = wanted.reduction ? &reduction : NULL,
        .magFilter = wanted.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter = wanted.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = blends_levels ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = vulkan_wraps[wanted.wrap],
        .addressModeV = vulkan_wraps[wanted.wrap],
        .addressModeW = vulkan_wraps[wanted.wrap],
        .compareEnable = wanted.shadow != SHADOW_NONE,
        .compareOp = vulkan_shadow_tests[wanted.shadow],
        .maxLod = wanted.unnormalized ? 0 : VK_LOD_CLAMP_NONE,
        .unnormalizedCoordinates = wanted.unnormalized,
    };
    if (!VULKAN_CREATE(error, handle, vkCreateSampler, gpu->device, &info)) {
        return false;
    }
    LIST_ADD(&gpu->arena, &gpu->samplers, (KnownSampler){wanted, *handle});
    return true;
}

void samplers_destroy(Gpu *gpu) {
    LIST_EACH (const KnownSampler, known, &gpu->samplers) {
        vkDestroySampler(gpu->device, known->handle, NULL);
    }
    gpu->samplers.count = 0;
}
