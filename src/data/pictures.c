#include "data/pictures.h"

#include <math.h>
#include <string.h>

#include "data/texels.h"

bool picture_can_show(TexelFormat format) {
    const TexelInfo *texel = texel_info(format);
    return texel->kind == CHANNEL_UNORM || texel->kind == CHANNEL_FLOAT ||
           (texel->kind == CHANNEL_UINT && scalar_size(texel->stored) <= 2);
}

static uint32_t rows_of(ImageLevel level) {
    return (uint32_t)(level.count / level.size[0]);
}

Picture picture_of_image(Arena *arena, const Image *image, const void *texels) {
    const TexelInfo *texel = texel_info(image->format);
    bool is_wide = texel->stored != SCALAR_U8;
    const TexelInfo *shown = texel_info(texel->channels == 1 ? (is_wide ? TEXEL_R16 : TEXEL_R8)
                                                             : (is_wide ? TEXEL_RGBA16 : TEXEL_RGBA8));
    ImageLevel level = image_level(image, 0);
    Picture picture = {level.size[0], rows_of(level), shown->channels, shown->stored, texels};
    if (texel->stored == shown->stored && texel->channels == shown->channels) {
        return picture;
    }
    uint8_t *numbers = arena_alloc(arena, level.count, texel_size(shown));
    for (uint64_t i = 0; i < level.count; i++) {
        double rgba[4];
        texel_load(texel, texels, i, rgba);
        for (uint32_t channel = 0; texel->kind == CHANNEL_UINT && channel < texel->channels; channel++) {
            rgba[channel] *= channel_step(shown, channel);
        }
        texel_store(shown, numbers, i, rgba);
    }
    picture.numbers = numbers;
    return picture;
}

static bool texel_differs(const BufferDiff *diff, uint64_t index, const uint8_t *actual,
                          const uint8_t *expected) {
    for (size_t i = 0; i < diff->layout->members.count; i++) {
        const BufferMember *member = diff->members[i].member;
        uint64_t at = member_offset(member, index);
        Difference pair = {index, scalar_load(member->type, actual + at, 0),
                           scalar_load(member->type, expected + at, 0)};
        if (!output_diff_allows(&diff->members[i], pair)) {
            return true;
        }
    }
    return false;
}

static uint8_t dim_grey(const TexelInfo *texel, const void *texels, uint64_t index) {
    enum { BRIGHTEST = 110 };
    double rgba[4];
    texel_load(texel, texels, index, rgba);
    double mean = (rgba[0] + rgba[1] + rgba[2]) / MIN_OF(texel->channels, 3);
    return (uint8_t)(BRIGHTEST * fmin(fmax(mean, 0), 1));
}

Picture picture_of_differences(Arena *arena, const Image *image, const BufferDiff *diff, const void *actual,
                               const void *expected) {
    Picture picture = {image->size[0], 0, 4, SCALAR_U8};
    for (uint32_t number = 0; number < image->levels; number++) {
        picture.height += rows_of(image_level(image, number));
    }
    size_t row_bytes = (size_t)picture.width * 4;
    uint8_t *rows = arena_alloc(arena, picture.height, row_bytes);
    picture.numbers = rows;
    for (uint32_t number = 0; number < image->levels; number++) {
        ImageLevel level = image_level(image, number);
        for (uint64_t i = 0; i < level.count; i++) {
            uint8_t grey = dim_grey(texel_info(image->format), expected, level.first + i);
            memcpy(rows + i / level.size[0] * row_bytes + i % level.size[0] * 4,
                   texel_differs(diff, level.first + i, actual, expected)
                       ? (uint8_t[]){255, 0, 0, 255}
                       : (uint8_t[]){grey, grey, grey, 255},
                   4);
        }
        rows += rows_of(level) * row_bytes;
    }
    return picture;
}
