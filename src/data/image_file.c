#include "data/image_file.h"

#include <inttypes.h>

#include "data/npy.h"
#include "data/png_file.h"
#include "data/texels.h"

typedef struct {
    ScalarType type;
    uint32_t channels; // one is grey
    uint64_t count;    // of texels
    const uint8_t *numbers;
} Pixels;

// What a number of the file is multiplied by. Bytes and 16-bit words are pictures, whose white is 1. Other
// integers are a normalized format's own steps.
static double scale_of(ScalarType type, const TexelInfo *texel, uint32_t channel) {
    if (scalar_is_float(type) || texel_sampled_type(texel) != SCALAR_F32) {
        return 1;
    }
    return type == SCALAR_U8              ? 1.0 / UINT8_MAX
           : type == SCALAR_U16           ? 1.0 / UINT16_MAX
           : texel->kind == CHANNEL_FLOAT ? 1
                                          : channel_step(texel, MIN_OF(channel, texel->channels - 1));
}

static void load_pixel(const Pixels *pixels, const TexelInfo *texel, uint64_t index, double rgba[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t source = pixels->channels == 1 && i < 3 ? 0 : i;
        rgba[i] = source < pixels->channels
                      ? scalar_to_double(
                            scalar_load(pixels->type, pixels->numbers, index * pixels->channels + source)) *
                            scale_of(pixels->type, texel, i)
                      : (double)(i == 3);
    }
}

// Grey, an unused colour and an opaque alpha carry nothing that a format with fewer channels would lose.
static bool can_drop(const double rgba[4], uint32_t channel) {
    return channel == 3 ? rgba[3] == 1 || rgba[3] == UINT8_MAX || rgba[3] == UINT16_MAX
                        : rgba[channel] == 0 || rgba[channel] == rgba[0];
}

static bool convert(Arena *arena, const Pixels *pixels, const TexelInfo *texel, Bytes *texels, Error *error) {
    *texels = (Bytes){pixels->numbers, pixels->count * texel_size(texel)};
    if (pixels->type == texel->stored && pixels->channels == texel_numbers(texel) && !texel->is_depth) {
        return true;
    }
    uint8_t *converted = arena_alloc(arena, pixels->count, texel_size(texel));
    for (uint64_t index = 0; index < pixels->count; index++) {
        double rgba[4];
        load_pixel(pixels, texel, index, rgba);
        for (uint32_t i = 0; i < 4; i++) {
            if (i >= texel->channels && i < pixels->channels && !can_drop(rgba, i)) {
                return FAIL(error, EXIT_BAD_INPUT,
                            "it uses channel %c, which %s lacks; give a format that has it, or save the file "
                            "without it",
                            "rgba"[i], texel -> name);
            }
            if (i < texel->channels && !channel_holds(texel, i, rgba[i])) {
                return FAIL(error, EXIT_BAD_INPUT, "it has the value %g, which %s cannot hold; %s", rgba[i],
                            texel->name,
                            channel_step(texel, i) > 0 || texel->is_depth ? "scale its values to at most 1"
                                                                          : "give another format");
            }
        }
        texel_store(texel, converted, index, rgba);
    }
    texels->data = converted;
    return true;
}

// The last axis of an array is its channels wherever it can be.
static bool ends_in_channels(const NpyShape *shape, const TexelInfo *texel, ScalarType type) {
    uint64_t last = shape->rank > 1 ? shape->lengths[shape->rank - 1] : 0;
    if (texel->channels == 1 || (texel_is_packed(texel) && type == texel->stored)) {
        return shape->rank > 2 && last == 1;
    }
    return last == texel->channels || (shape->rank > 2 && last <= 4);
}

static bool read_array(Arena *arena, Bytes file, const TexelInfo *texel, bool is_sized, ImageFile *image,
                       Error *error) {
    Pixels pixels = {.channels = 1};
    Bytes elements;
    NpyShape shape;
    if (!npy_read_shaped(arena, file, &pixels.type, &shape, &elements, error)) {
        return false;
    }
    if (elements.size == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "it is empty");
    }
    uint64_t numbers = elements.size / scalar_size(pixels.type);
    if (is_sized && shape.rank <= 1) {
        pixels.channels = pixels.type == texel->stored ? texel_numbers(texel) : texel->channels;
    } else if (shape.rank <= NPY_KEPT_AXES && ends_in_channels(&shape, texel, pixels.type)) {
        pixels.channels = (uint32_t)shape.lengths[--shape.rank];
    }
    if (shape.rank > 3 || numbers % pixels.channels || numbers / pixels.channels > UINT32_MAX) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "its shape is not that of an %s image; save it as (H, W%s) or (D, H, W%s)", texel->name,
                    texel->channels > 1 ? ", C" : "", texel->channels > 1 ? ", C" : "");
    }
    for (uint32_t axis = 0; axis < 3 && !(is_sized && shape.rank <= 1); axis++) {
        image->size[axis] = axis < shape.rank ? (uint32_t)shape.lengths[shape.rank - 1 - axis] : 1;
    }
    pixels.count = numbers / pixels.channels;
    pixels.numbers = elements.data;
    return convert(arena, &pixels, texel, &image->texels, error);
}

bool image_file_read(Arena *arena, Bytes file, TexelFormat format, bool is_sized, ImageFile *image,
                     Error *error) {
    const TexelInfo *texel = texel_info(format);
    *image = (ImageFile){file};
    if (npy_has_magic(file)) {
        return read_array(arena, file, texel, is_sized, image, error);
    }
    if (!png_file_has_magic(file)) {
        return (file.size && file.size % texel_size(texel) == 0 && is_sized) ||
               (is_sized ? FAIL(error, EXIT_BAD_INPUT,
                                "it is no PNG or .npy file, and its %zu bytes are no %s texels", file.size,
                                texel->name)
                         : FAIL(error, EXIT_BAD_INPUT,
                                "it is no PNG or .npy file; convert it to one, or for raw texels write "
                                "%s:WxH:@FILE",
                                texel->name));
    }
    Picture picture;
    if (!png_file_read(arena, file, &picture, error)) {
        return false;
    }
    *image = (ImageFile){.size = {picture.width, picture.height, 1}};
    Pixels pixels = {picture.type, picture.channels, (uint64_t)picture.width * picture.height,
                     picture.numbers};
    return convert(arena, &pixels, texel, &image->texels, error);
}
