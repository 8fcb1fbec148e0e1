// Images, samplers and texel buffers. Every texel is one word.
#include "host.h"

enum { WIDTH = 16, HEIGHT = 8, TEXELS = WIDTH * HEIGHT, GROUP_HEIGHT = 2 };

typedef struct {
    VkFormat format;
    VkImageUsageFlags usage;
    VkImageLayout layout;
    uint32_t level, layer; // the view's, which are the image's last
} ImageDesc;

typedef struct {
    VkImage handle;
    VkDescriptorImageInfo info;
    VkBufferImageCopy region;
    Range texels;
} Image;

// Only the part that the view shows is filled and given a layout. Channels are even, so that a mean is exact.
static Image image_new(Host *host, ImageDesc desc) {
    Image image = {
        .info.imageLayout = desc.layout,
        .region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, desc.level, desc.layer, 1},
                   .imageExtent = {WIDTH, HEIGHT, 1}},
        .texels =
            buffer_new(host, TEXELS, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT),
    };
    for (uint32_t i = 0; i < TEXELS; i++) {
        range_expected(image.texels)[i] &= 0xfefefefe;
    }
    range_write(image.texels, range_expected(image.texels));

    uint32_t scale = 1U << desc.level;
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = desc.format,
                              .extent = {WIDTH * scale, HEIGHT * scale, 1},
                              .mipLevels = desc.level + 1,
                              .arrayLayers = desc.layer + 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = desc.usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    CHECK(vkCreateImage(host->device, &info, NULL, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(host->device, image.handle, &needs);
    CHECK(vkBindImageMemory(host->device, image.handle, memory_new(host, needs, 0, NULL), 0));
    host_own(host, VK_OBJECT_TYPE_IMAGE, image.handle);
    VkImageSubresourceRange part = {VK_IMAGE_ASPECT_COLOR_BIT, desc.level, 1, desc.layer, 1};
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image.handle,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = desc.format,
                                  .subresourceRange = part};
    CHECK(vkCreateImageView(host->device, &view, NULL, &image.info.imageView));
    host_own(host, VK_OBJECT_TYPE_IMAGE_VIEW, image.info.imageView);

    const VkImageLayout filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkCommandBuffer commands = commands_start(host);
    change_layout(commands, image.handle, part, VK_IMAGE_LAYOUT_UNDEFINED, filling);
    vkCmdCopyBufferToImage(commands, image.texels.buffer->handle, image.handle, filling, 1, &image.region);
    change_layout(commands, image.handle, part, filling, desc.layout);
    commands_finish(host, commands);
    return image;
}

static void add_images(Host *host, uint32_t level, uint32_t layer) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    Kernel kernel = kernel_new(
        host, (KernelDesc){.module = "storage_images", .bindings = {{0, 0, type, 2}, {0, 1, type, 1}}});
    ImageDesc desc = {VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_STORAGE_BIT, VK_IMAGE_LAYOUT_GENERAL, level,
                      layer};
    Image first = image_new(host, desc), second = image_new(host, desc);
    desc.format = VK_FORMAT_R32_UINT;
    desc.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    Image target = image_new(host, desc);
    VkDescriptorImageInfo infos[] = {first.info, second.info, target.info};
    VkDescriptorSet set = set_new(host, kernel.sets[0]);
    set_update(host, set_write(set, 0, type, COUNT_OF(infos), infos));

    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &kernel);
    set_bind(commands, &kernel, set);
    commands_dispatch(commands, 1, HEIGHT / GROUP_HEIGHT);
    vkCmdCopyImageToBuffer(commands, target.handle, desc.layout, target.texels.buffer->handle, 1,
                           &target.region);
    commands_barrier(commands);
    commands_finish(host, commands);
    for (uint32_t i = 0; i < TEXELS; i++) {
        range_expected(target.texels)[i] +=
            range_expected(first.texels)[i] * kernel.factor + range_expected(second.texels)[i];
    }
}

static void storage_images(Host *host) {
    add_images(host, 0, 0);
}

static void image_parts(Host *host) {
    add_images(host, 1, 2);
}

static VkSampler sampler_new(Host *host, VkFilter filter, VkSamplerAddressMode edge) {
    VkSamplerCreateInfo info = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .addressModeU = edge,
                                .addressModeV = edge,
                                .addressModeW = edge};
    VkSampler sampler;
    CHECK(vkCreateSampler(host->device, &info, NULL, &sampler));
    host_own(host, VK_OBJECT_TYPE_SAMPLER, sampler);
    return sampler;
}

static uint32_t mean_texel(const Image *image, uint32_t a, uint32_t b) {
    return range_expected(image->texels)[a] / 2 + range_expected(image->texels)[b] / 2;
}

// The second dispatch finds the images in the layouts that the program left them in, or validation objects.
static void sampled_images(Host *host) {
    VkSampler repeating = sampler_new(host, VK_FILTER_LINEAR, VK_SAMPLER_ADDRESS_MODE_REPEAT);
    VkSampler nearest = sampler_new(host, VK_FILTER_NEAREST, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE);
    Kernel kernel =
        kernel_new(host, (KernelDesc){.module = "sampled_images",
                                      .bindings = {{0, 0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2},
                                                   {0, 1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1},
                                                   {0, 2, VK_DESCRIPTOR_TYPE_SAMPLER, 1, &nearest},
                                                   {0, 3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}}});
    ImageDesc desc = {VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT,
                      VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    Image first = image_new(host, desc), second = image_new(host, desc);
    desc.layout = VK_IMAGE_LAYOUT_GENERAL;
    Image separate = image_new(host, desc);
    first.info.sampler = second.info.sampler = repeating;
    Range target = storage_new(host, TEXELS);
    VkDescriptorImageInfo combined[] = {first.info, second.info};
    VkDescriptorBufferInfo output = range_info(target);
    VkDescriptorSet set = set_new(host, kernel.sets[0]);
    set_update(host, set_write(set, 0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 2, combined));
    set_update(host, set_write(set, 1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 1, &separate.info));
    set_update(host, set_write(set, 3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, &output));

    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &kernel);
    set_bind(commands, &kernel, set);
    commands_dispatch(commands, 1, HEIGHT / GROUP_HEIGHT);
    commands_dispatch(commands, 1, HEIGHT / GROUP_HEIGHT);
    commands_finish(host, commands);
    for (uint32_t i = 0; i < TEXELS; i++) {
        bool at_edge = (i + 1) % WIDTH == 0;
        uint32_t repeated = at_edge ? i + 1 - WIDTH : i + 1, clamped = at_edge ? i : i + 1;
        range_expected(target)[i] = mean_texel(&first, i, repeated) * kernel.factor +
                                    mean_texel(&second, i, repeated) +
                                    range_expected(separate.texels)[clamped] * 3;
    }
}

static void bind_texels(Host *host, VkDescriptorSet set, Binding binding, Range range, VkFormat format) {
    VkDescriptorBufferInfo bytes = range_info(range);
    VkBufferViewCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = bytes.buffer,
                                   .format = format, .offset = bytes.offset, .range = bytes.range};
    VkBufferView view;
    CHECK(vkCreateBufferView(host->device, &info, NULL, &view));
    host_own(host, VK_OBJECT_TYPE_BUFFER_VIEW, view);
    set_update(host, set_write(set, binding.binding, binding.type, 1, &view));
}

static void texel_buffers(Host *host) {
    KernelDesc desc = {.module = "texel_buffers",
                       .bindings = {{0, 0, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1},
                                    {0, 1, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1}}};
    Kernel kernel = kernel_new(host, desc);
    Range source =
        range_part(buffer_new(host, 3 * WORDS, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT), WORDS, WORDS);
    Range target = buffer_new(host, WORDS, VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT);
    VkDescriptorSet set = set_new(host, kernel.sets[0]);
    bind_texels(host, set, desc.bindings[0], source, VK_FORMAT_R8G8B8A8_UNORM);
    bind_texels(host, set, desc.bindings[1], target, VK_FORMAT_R32_UINT);

    VkCommandBuffer commands = commands_start(host);
    kernel_bind(host, commands, &kernel);
    set_bind(commands, &kernel, set);
    commands_dispatch(commands, WORDS / GROUP_SIZE, 1);
    commands_finish(host, commands);
    for (uint32_t i = 0; i < WORDS; i++) {
        range_expected(target)[i] = range_expected(source)[i] * kernel.factor;
    }
}

const Scene image_scenes[] = {
    {"storage-images", storage_images},
    {"image-parts", image_parts},
    {"sampled-images", sampled_images},
    {"texel-buffers", texel_buffers},
    {0},
};
