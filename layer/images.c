#include "images.h"

#include <stdlib.h>

#include "gpu/vulkan_values.h"

#define PLANES (VK_IMAGE_ASPECT_PLANE_0_BIT | VK_IMAGE_ASPECT_PLANE_1_BIT | VK_IMAGE_ASPECT_PLANE_2_BIT)
#define ATTACHMENTS                                                                      \
    (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | \
     VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT)

typedef struct {
    VkImageCreateInfo info; // without what it points to
    const char *flaw;
} TrackedImage;

TexelKind texel_kind_of(VkFormat format) {
    if (format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB) {
        return (TexelKind){format == VK_FORMAT_B8G8R8A8_SRGB ? TEXEL_RGBA8_SRGB : TEXEL_RGBA8, true};
    }
    TexelFormat found = TEXEL_FORMAT_COUNT - 1;
    while (found && vulkan_formats[found] != format) {
        found--;
    }
    return (TexelKind){found};
}

// ---- Images

// An image that is shared must be made as its other users make it, a video's usages depend on its profile,
// and an imageless framebuffer names the exact usage of its attachments.
static bool may_add_usage(const Device *device, const VkImageCreateInfo *info) {
    const VkExternalMemoryImageCreateInfo *external =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
    VkImageFormatProperties most;
    return info->usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT) &&
           !chain_find(info->pNext, VK_STRUCTURE_TYPE_VIDEO_PROFILE_LIST_INFO_KHR) &&
           !(external && external->handleTypes) &&
           !chain_find(info->pNext, VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR) &&
           !(info->usage & ATTACHMENTS && device->saving->has_imageless_framebuffers) &&
           info->tiling != VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT &&
           device->instance->GetPhysicalDeviceImageFormatProperties(
               device->physical, info->format, info->imageType, info->tiling,
               info->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, info->flags, &most) == VK_SUCCESS &&
           info->mipLevels <= most.maxMipLevels && info->arrayLayers <= most.maxArrayLayers;
}

static TrackedImage make_copyable(const Device *device, const VkImageCreateInfo *given) {
    TrackedImage image = {*given, given->flags & VK_IMAGE_CREATE_PROTECTED_BIT        ? "is protected"
                                  : given->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT ? "is sparse"
                                  : given->flags & VK_IMAGE_CREATE_SUBSAMPLED_BIT_EXT ? "is subsampled"
                                  : given->flags & VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT
                                      ? "has its own sample locations"
                                  : given->samples != VK_SAMPLE_COUNT_1_BIT ? "is multisampled"
                                                                            : NULL};
    if (image.flaw || !device->saving->budget || given->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) {
        return image;
    }
    if (may_add_usage(device, given)) {
        image.info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    } else {
        image.flaw = "was made without TRANSFER_SRC usage, which cannot be added to it";
    }
    return image;
}

static VKAPI_ATTR void VKAPI_CALL foresee_image(VkDevice handle, const VkDeviceImageMemoryRequirements *asked,
                                                VkMemoryRequirements2 *needs) {
    const Device *device = device_of(handle);
    TrackedImage image = make_copyable(device, asked->pCreateInfo);
    VkDeviceImageMemoryRequirements changed = *asked;
    changed.pCreateInfo = &image.info;
    device->next.GetDeviceImageMemoryRequirements(handle, &changed, needs);
}

static VKAPI_ATTR VkResult VKAPI_CALL create_image(VkDevice handle, const VkImageCreateInfo *info,
                                                   const VkAllocationCallbacks *allocator, VkImage *made) {
    Device *device = device_of(handle);
    TrackedImage image = make_copyable(device, info);
    VkResult result = device->next.CreateImage(handle, &image.info, allocator, made);
    if (result == VK_SUCCESS) {
        TRACK(&device->saving->images, *made, image);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_image(VkDevice handle, VkImage image,
                                                const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    free(map_take(&device->saving->images, KEY(image)));
    device->next.DestroyImage(handle, image, allocator);
}

// ---- Views

// The planes after the first may have half its width, and half its height too. Each depth of channel has
// its formats in one order: 4:2:0 in three planes and two, 4:2:2 likewise, then 4:4:4.
static VkExtent3D plane_extent(const VkImageCreateInfo *image, VkImageAspectFlags aspect) {
    static const VkFormat firsts[] = {
        VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM, VK_FORMAT_G10X6_B10X6_R10X6_3PLANE_420_UNORM_3PACK16,
        VK_FORMAT_G12X4_B12X4_R12X4_3PLANE_420_UNORM_3PACK16, VK_FORMAT_G16_B16_R16_3PLANE_420_UNORM};
    VkExtent3D extent = image->extent;
    for (size_t i = 0; aspect & PLANES & ~(uint32_t)VK_IMAGE_ASPECT_PLANE_0_BIT && i < COUNT_OF(firsts);
         i++) {
        uint32_t place = (uint32_t)image->format - (uint32_t)firsts[i];
        extent.width /= place < 4 ? 2 : 1;
        extent.height /= place < 2 ? 2 : 1;
    }
    return extent;
}

static bool is_swizzled(VkComponentMapping mapping) {
    const VkComponentSwizzle taken[] = {mapping.r, mapping.g, mapping.b, mapping.a};
    for (uint32_t i = 0; i < COUNT_OF(taken); i++) {
        if (taken[i] != VK_COMPONENT_SWIZZLE_IDENTITY && taken[i] != VK_COMPONENT_SWIZZLE_R + i) {
            return true;
        }
    }
    return false;
}

static ImageView view_of(const TrackedImage *tracked, const VkImageViewCreateInfo *info) {
    static const ImageDimension dimensions[] = {
        [VK_IMAGE_TYPE_1D] = IMAGE_1D, [VK_IMAGE_TYPE_2D] = IMAGE_2D, [VK_IMAGE_TYPE_3D] = IMAGE_3D};
    const VkImageCreateInfo *image = &tracked->info;
    ImageView view = {info->image, tracked->flaw, info->subresourceRange, info->subresourceRange.aspectMask,
                      texel_kind_of(info->format)};
    VkImageSubresourceRange *range = &view.range;
    range->levelCount = MIN_OF(range->levelCount, image->mipLevels - range->baseMipLevel);
    range->layerCount = MIN_OF(range->layerCount, image->arrayLayers - range->baseArrayLayer);
    if (range->aspectMask & PLANES && !(image->flags & VK_IMAGE_CREATE_DISJOINT_BIT)) {
        view.barrier_aspects = VK_IMAGE_ASPECT_COLOR_BIT;
    }
    VkExtent3D extent = plane_extent(image, range->aspectMask);
    view.shape = (Image){view.texels.format,
                         dimensions[image->imageType],
                         {MAX_OF(extent.width >> range->baseMipLevel, 1),
                          MAX_OF(extent.height >> range->baseMipLevel, 1),
                          MAX_OF(extent.depth >> range->baseMipLevel, 1)},
                         range->layerCount,
                         range->levelCount};
    if (!view.texels.format || image->flags & VK_IMAGE_CREATE_BLOCK_TEXEL_VIEW_COMPATIBLE_BIT) {
        view.flaw = "has a format that a case cannot give, such as a compressed one";
    } else if (is_swizzled(info->components)) {
        view.flaw = "is seen through a swizzle";
    } else if (image->imageType == VK_IMAGE_TYPE_3D && info->viewType != VK_IMAGE_VIEW_TYPE_3D) {
        view.flaw = "is a slice of a 3D one";
    }
    return view;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice handle, const VkImageViewCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator, VkImageView *made) {
    Device *device = device_of(handle);
    VkResult result = device->next.CreateImageView(handle, info, allocator, made);
    if (result == VK_SUCCESS) {
        const TrackedImage *image = map_find(&device->saving->images, KEY(info->image));
        ImageView view = image ? view_of(image, info) : (ImageView){.flaw = "belongs to a swapchain"};
        TRACK(&device->saving->image_views, *made, view);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_view(VkDevice handle, VkImageView view,
                                               const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    free(map_take(&device->saving->image_views, KEY(view)));
    device->next.DestroyImageView(handle, view, allocator);
}

void images_close(Saving *saving) {
    map_clear(&saving->image_views, free);
    map_clear(&saving->images, free);
}

const Hook image_hooks[] = {HOOK(GetDeviceImageMemoryRequirements, foresee_image),
                            HOOK(CreateImage, create_image),
                            HOOK(DestroyImage, destroy_image),
                            HOOK(CreateImageView, create_view),
                            HOOK(DestroyImageView, destroy_view),
                            {0}};
