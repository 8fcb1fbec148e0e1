#include "model/image.h"

#include <string.h>

#include "base/text.h"

ImageLevel image_level(const Image *image, uint32_t level) {
    ImageLevel found = {0};
    for (uint32_t i = 0; i <= level; i++) {
        found.first += found.count;
        found.count = image->layers;
        for (int axis = 0; axis < 3; axis++) {
            found.size[axis] = MAX_OF(image->size[axis] >> i, 1);
            found.count *= found.size[axis];
        }
    }
    return found;
}

uint64_t image_texels(const Image *image) {
    ImageLevel last = image_level(image, image->levels - 1);
    return last.first + last.count;
}

uint64_t image_bytes(const Image *image) {
    return image_texels(image) * texel_size(texel_info(image->format));
}

uint32_t image_most_levels(const Image *image) {
    uint32_t levels = 0;
    for (uint32_t sizes = image->size[0] | image->size[1] | image->size[2]; sizes; sizes >>= 1) {
        levels++;
    }
    return image->dimension == IMAGE_BUFFER ? 1 : levels;
}

bool image_shapes_equal(const Image *a, const Image *b) {
    return a->format == b->format && a->dimension == b->dimension && a->layers == b->layers &&
           a->levels == b->levels && memcmp(a->size, b->size, sizeof a->size) == 0;
}

uint32_t image_axes(ImageDimension dimension) {
    return dimension == IMAGE_1D || dimension == IMAGE_BUFFER ? 1
           : dimension == IMAGE_2D || dimension == IMAGE_CUBE ? 2
                                                              : 3;
}

const char *image_size_pattern(ImageDimension dimension, bool arrayed) {
    static const char *const patterns[][2] = {{"W", "WxLAYERS"}, {"WxH", "WxHxLAYERS"}, {"WxHxD", "WxHxD"}};
    return dimension == IMAGE_CUBE && !arrayed ? "WxWx6" : patterns[image_axes(dimension) - 1][arrayed];
}

const char *image_kind_name(ImageDimension dimension, bool arrayed) {
    static const char *const names[][2] = {
        [IMAGE_UNSETTLED] = {"image", "image"},      [IMAGE_1D] = {"1D image", "1D array image"},
        [IMAGE_2D] = {"2D image", "2D array image"}, [IMAGE_3D] = {"3D image", "3D image"},
        [IMAGE_CUBE] = {"cube", "cube array"},       [IMAGE_BUFFER] = {"texel buffer", "texel buffer"},
    };
    return names[dimension][arrayed];
}

const char *image_texel_label(Arena *arena, const Image *image, uint64_t texel) {
    uint32_t number = 0;
    ImageLevel level = image_level(image, 0);
    while (texel >= level.first + level.count) {
        level = image_level(image, ++number);
    }
    Text label = {.arena = arena};
    texel -= level.first;
    for (uint32_t axis = 0; axis < image_axes(image->dimension); axis++) {
        text_add(&label, "%s%u", axis ? ", " : "texel (", (uint32_t)(texel % level.size[axis]));
        texel /= level.size[axis];
    }
    text_add(&label, ")");
    if (image->layers > 1) {
        text_add(&label, " of layer %u", (uint32_t)texel);
    }
    if (image->levels > 1) {
        text_add(&label, " of level %u", number);
    }
    return text_string(&label);
}
