// Kinds of image and sampler. Filtering differs between devices, so the CPU predicts no output here: the
// checksum shows whether a layer changed it.
#include "host.h"

#include <string.h>

#define COMBINED VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
#define COLOR VK_IMAGE_ASPECT_COLOR_BIT
#define READ_ONLY VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL

enum { SIDE = 16 };

typedef struct {
    VkImageCreateFlags flags;
    VkFormat format;
    uint32_t depth, levels, layers;
    VkImageUsageFlags usage;
    VkImageLayout layout;
} TextureDesc;

static VkImageAspectFlags aspect_of(const TextureDesc *desc) {
    return desc->format == VK_FORMAT_D16_UNORM ? VK_IMAGE_ASPECT_DEPTH_BIT : COLOR;
}

// From words of a buffer, which differ for each level and plane.
static void record_fill(Host *host, VkCommandBuffer commands, VkImage image, const TextureDesc *desc) {
    bool has_planes = desc->format == VK_FORMAT_G8_B8R8_2PLANE_420_UNORM;
    Range words = buffer_new(host, 8 * SIDE * SIDE, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    for (uint32_t i = 0; i < (has_planes ? 2 : desc->levels); i++) {
        VkBufferImageCopy region = {
            .bufferOffset = (VkDeviceSize)i * SIDE * SIDE,
            .imageSubresource = {has_planes ? (uint32_t)VK_IMAGE_ASPECT_PLANE_0_BIT << i : aspect_of(desc),
                                 has_planes ? 0 : i, 0, desc->layers},
            .imageExtent = {SIDE >> i, SIDE >> i, desc->depth}};
        vkCmdCopyBufferToImage(commands, words.buffer->handle, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                               &region);
    }
}

static VkImage texture_new(Host *host, TextureDesc desc) {
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .flags = desc.flags,
                              .imageType = desc.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                              .format = desc.format,
                              .extent = {SIDE, SIDE, desc.depth},
                              .mipLevels = desc.levels,
                              .arrayLayers = desc.layers,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage =
                                  desc.usage | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImage image;
    CHECK(vkCreateImage(host->device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(host->device, image, &needs);
    CHECK(vkBindImageMemory(host->device, image, memory_new(host, needs, 0, NULL), 0));
    host_own(host, VK_OBJECT_TYPE_IMAGE, image);
    VkImageSubresourceRange all = {aspect_of(&desc), 0, desc.levels, 0, desc.layers};
    VkCommandBuffer commands = commands_start(host);
    change_layout(commands, image, all, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    record_fill(host, commands, image, &desc);
    change_layout(commands, image, all, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, desc.layout);
    commands_finish(host, commands);
    return image;
}

static VkImageView view_new(Host *host, VkImage image, VkImageViewType type, VkFormat format,
                            VkImageSubresourceRange part) {
    VkImageViewCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image, .viewType = type,
                                  .format = format, .subresourceRange = part};
    VkImageView view;
    CHECK(vkCreateImageView(host->device, &info, NULL, &view));
    host_own(host, VK_OBJECT_TYPE_IMAGE_VIEW, view);
    return view;
}

static VkSampler sampler_new(Host *host, VkFilter filter, VkSamplerAddressMode edge, bool unnormalized) {
    VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .addressModeU = edge,
                                .addressModeV = edge,
                                .addressModeW = edge,
                                .maxLod = unnormalized ? 0 : VK_LOD_CLAMP_NONE,
                                .unnormalizedCoordinates = unnormalized};
    VkSampler sampler;
    CHECK(vkCreateSampler(host->device, &info, NULL, &sampler));
    host_own(host, VK_OBJECT_TYPE_SAMPLER, sampler);
    return sampler;
}

// An image with no sampler is bound for storage. The buffer for the output comes first.
static void look_up(Host *host, const char *module, const VkDescriptorImageInfo *images, uint32_t count) {
    KernelDesc desc = {.module = module, .bindings = {{0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}}};
    for (uint32_t i = 0; i < count; i++) {
        desc.bindings[1 + i] =
            (Binding){0, 1 + i, images[i].sampler ? COMBINED : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1};
    }
    Kernel kernel = kernel_new(host, desc);
    Range target = storage_new(host, SIDE * SIDE / 4);
    VkDescriptorBufferInfo output = range_info(target);
    VkDescriptorSet set = set_new(host, kernel.sets[0]);
    set_update(host, set_write(set, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, &output));
    for (uint32_t i = 0; i < count; i++) {
        set_update(host, set_write(set, 1 + i, desc.bindings[1 + i].type, 1, &images[i]));
    }
    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &kernel);
    set_bind(commands, &kernel, set);
    commands_dispatch(commands, 1, 1);
    commands_dispatch(commands, 1, 1);
    commands_finish(host, commands);
    memcpy(range_expected(target), target.buffer->words, target.count * sizeof(uint32_t));
}

static void image_kinds(Host *host) {
    const VkFormat rgba = VK_FORMAT_R8G8B8A8_UNORM, bgra = VK_FORMAT_B8G8R8A8_UNORM;
    const VkImageSubresourceRange all = {COLOR, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
    VkImage cube =
        texture_new(host, (TextureDesc){VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT, rgba, 1, 1, 6, 0, READ_ONLY});
    VkImage volume = texture_new(host, (TextureDesc){0, rgba, 4, 1, 1, 0, READ_ONLY});
    VkImage levels = texture_new(host, (TextureDesc){0, bgra, 1, 3, 1, 0, READ_ONLY});
    VkSampler repeating = sampler_new(host, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT, false);
    VkSampler bordered = sampler_new(host, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, false);
    VkDescriptorImageInfo images[] = {
        {repeating, view_new(host, cube, VK_IMAGE_VIEW_TYPE_CUBE, rgba, all), READ_ONLY},
        {bordered, view_new(host, volume, VK_IMAGE_VIEW_TYPE_3D, rgba, all), READ_ONLY},
        {repeating, view_new(host, levels, VK_IMAGE_VIEW_TYPE_2D_ARRAY, bgra, all), READ_ONLY}};
    look_up(host, "kinds_textures", images, COUNT_OF(images));
}

// One view shows all levels, and the dispatch writes the second through another.
static void image_pyramid(Host *host) {
    const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    VkImage image = texture_new(host, (TextureDesc){0, format, 1, 3, 1, VK_IMAGE_USAGE_STORAGE_BIT, general});
    VkSampler sampler = sampler_new(host, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, false);
    VkDescriptorImageInfo images[] = {
        {sampler,
         view_new(host, image, VK_IMAGE_VIEW_TYPE_2D, format, (VkImageSubresourceRange){COLOR, 0, 3, 0, 1}),
         general},
        {VK_NULL_HANDLE,
         view_new(host, image, VK_IMAGE_VIEW_TYPE_2D, format, (VkImageSubresourceRange){COLOR, 1, 1, 0, 1}),
         general}};
    look_up(host, "pyramid_textures", images, COUNT_OF(images));
}

// As FFmpeg samples a video's frame.
static void image_planes(Host *host) {
    const VkFormat formats[] = {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM};
    VkImage image =
        texture_new(host, (TextureDesc){VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
                                        VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, 1, 1, 1, 0, READ_ONLY});
    VkSampler sampler = sampler_new(host, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, true);
    VkDescriptorImageInfo images[COUNT_OF(formats)];
    for (uint32_t i = 0; i < COUNT_OF(formats); i++) {
        VkImageSubresourceRange plane = {(uint32_t)VK_IMAGE_ASPECT_PLANE_0_BIT << i, 0, 1, 0, 1};
        images[i] = (VkDescriptorImageInfo){
            sampler, view_new(host, image, VK_IMAGE_VIEW_TYPE_2D, formats[i], plane), READ_ONLY};
    }
    look_up(host, "planes_textures", images, COUNT_OF(images));
}

static void image_depths(Host *host) {
    const TextureDesc desc = {0, VK_FORMAT_D16_UNORM, 1, 1, 1, 0, READ_ONLY};
    VkImageSubresourceRange all = {aspect_of(&desc), 0, 1, 0, 1};
    VkDescriptorImageInfo image = {
        sampler_new(host, VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, false),
        view_new(host, texture_new(host, desc), VK_IMAGE_VIEW_TYPE_2D, desc.format, all), READ_ONLY};
    look_up(host, "depths_textures", &image, 1);
}

const Scene texture_scenes[] = {
    {"image-kinds", image_kinds},
    {"image-pyramid", image_pyramid},
    {"image-planes", image_planes, NEED_PLANES},
    {"image-depths", image_depths, 0, " needs a first queue that draws"},
    {0},
};
