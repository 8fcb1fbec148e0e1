// Images, and their texels on the way to and from a buffer.
#include "base/text.h"
#include "gpu/internal.h"
#include "gpu/vulkan_values.h"

VkImageCreateInfo image_create_info(const Image *image, GpuUses uses) {
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = image->dimension == IMAGE_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = image->dimension == IMAGE_1D   ? VK_IMAGE_TYPE_1D
                     : image->dimension == IMAGE_3D ? VK_IMAGE_TYPE_3D
                                                    : VK_IMAGE_TYPE_2D,
        .format = vulkan_formats[image->format],
        .extent = {image->size[0], image->size[1], image->size[2]},
        .mipLevels = image->levels,
        .arrayLayers = image->layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (uses & GPU_USE_SAMPLED ? VK_IMAGE_USAGE_SAMPLED_BIT : 0) |
                 (uses & GPU_USE_STORAGE ? VK_IMAGE_USAGE_STORAGE_BIT : 0),
    };
}

static bool allocate(Gpu *gpu, GpuImage *image, GpuUses uses, Error *error) {
    VkImageCreateInfo info = image_create_info(&image->shape, uses);
    if (!VULKAN_CREATE(error, &image->handle, vkCreateImage, gpu->device, &info)) {
        return false;
    }
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, image->handle, &requirements);
    image->allocated_bytes = requirements.size;
    // Drivers prefer an image to have its own allocation, and some compress it only then.
    VkMemoryDedicatedAllocateInfo dedicated = {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                               .image = image->handle};
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &dedicated,
        .allocationSize = requirements.size,
        .memoryTypeIndex =
            memory_type(gpu, requirements.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0),
    };
    return memory_claim(gpu, requirements.size, error) &&
           VULKAN_CREATE(error, &image->memory, vkAllocateMemory, gpu->device, &allocation) &&
           VULKAN(error, vkBindImageMemory, gpu->device, image->handle, image->memory, 0);
}

GpuImage *gpu_image_create(Gpu *gpu, const Image *shape, GpuUses uses, Error *error) {
    GpuImage *image = ARENA_NEW(&gpu->arena, GpuImage, 1);
    image->shape = *shape;
    image->layout = uses & (GPU_USE_STORAGE | GPU_USE_CLEAR) ? VK_IMAGE_LAYOUT_GENERAL
                                                             : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    if (!allocate(gpu, image, uses, error)) {
        const TexelInfo *texel = texel_info(shape->format);
        error_prefix(error, "cannot make an %s image of %s: ", texel->name,
                     text_size(&gpu->arena, image_texels(shape) * texel_size(texel)));
        gpu_image_destroy(gpu, image);
        return NULL;
    }
    return image;
}

void gpu_image_destroy(Gpu *gpu, GpuImage *image) {
    if (image && !gpu->stuck) {
        gpu->allocated_bytes -= image->allocated_bytes;
        vkDestroyImage(gpu->device, image->handle, NULL);
        vkFreeMemory(gpu->device, image->memory, NULL);
    }
}

VkImageSubresourceRange image_range(const GpuImage *image, uint32_t level, uint32_t levels) {
    bool is_depth = texel_info(image->shape.format)->is_depth;
    return (VkImageSubresourceRange){is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, level,
                                     levels ? levels : image->shape.levels - level, 0, image->shape.layers};
}

static void record_transition(Gpu *gpu, const GpuImage *image, VkImageLayout from, VkImageLayout to) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = image_range(image, 0, 0),
    };
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static VkBufferImageCopy level_copy(const GpuImage *image, const GpuBuffer *buffer, uint32_t number) {
    ImageLevel level = image_level(&image->shape, number);
    return (VkBufferImageCopy){
        .bufferOffset = buffer->start + level.first * texel_size(texel_info(image->shape.format)),
        .imageSubresource = {image_range(image, 0, 0).aspectMask, number, 0, image->shape.layers},
        .imageExtent = {level.size[0], level.size[1], level.size[2]},
    };
}

void gpu_record_image_write(Gpu *gpu, GpuImage *to, const GpuBuffer *from) {
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    record_full_barrier(gpu);
    record_transition(gpu, to, VK_IMAGE_LAYOUT_UNDEFINED, layout);
    for (uint32_t level = 0; level < to->shape.levels; level++) {
        VkBufferImageCopy region = level_copy(to, from, level);
        vkCmdCopyBufferToImage(gpu->commands, from->handle, to->handle, layout, 1, &region);
    }
    record_transition(gpu, to, layout, to->layout);
}

void gpu_record_image_read(Gpu *gpu, GpuBuffer *to, const GpuImage *from) {
    record_full_barrier(gpu);
    for (uint32_t level = 0; level < from->shape.levels; level++) {
        VkBufferImageCopy region = level_copy(from, to, level);
        vkCmdCopyImageToBuffer(gpu->commands, from->handle, from->layout, to->handle, 1, &region);
    }
}

void image_record_clear(Gpu *gpu, const GpuImage *image) {
    VkImageSubresourceRange all = image_range(image, 0, 0);
    if (all.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT) {
        vkCmdClearDepthStencilImage(gpu->commands, image->handle, image->layout,
                                    &(VkClearDepthStencilValue){0}, 1, &all);
    } else {
        vkCmdClearColorImage(gpu->commands, image->handle, image->layout, &(VkClearColorValue){0}, 1, &all);
    }
}
