#include "data/texels.h"

#include <math.h>

static uint32_t bits_of(const TexelInfo *texel, uint32_t channel) {
    return texel_is_packed(texel) ? texel->packed[channel] : 8 * (uint32_t)scalar_size(texel->stored);
}

static uint32_t shift_of(const TexelInfo *texel, uint32_t channel) {
    uint32_t shift = 0;
    for (uint32_t i = 0; i < channel; i++) {
        shift += texel->packed[i];
    }
    return shift;
}

static bool is_signed(const TexelInfo *texel) {
    return texel->kind == CHANNEL_SNORM || texel->kind == CHANNEL_SINT;
}

static uint64_t largest_integer(const TexelInfo *texel, uint32_t channel) {
    return UINT64_MAX >> (64 - bits_of(texel, channel) + is_signed(texel));
}

static bool is_normalized(const TexelInfo *texel) {
    return texel->kind == CHANNEL_UNORM || texel->kind == CHANNEL_SNORM;
}

double channel_step(const TexelInfo *texel, uint32_t channel) {
    return is_normalized(texel) ? 1 / (double)largest_integer(texel, channel) : 0;
}

// A packed float is an f16 without its sign and its last bits.
enum { F16_BITS_BUT_SIGN = 15 };

double channel_decode(const TexelInfo *texel, uint32_t channel, uint64_t number) {
    if (texel_is_packed(texel)) {
        number = number >> shift_of(texel, channel) & largest_integer(texel, channel);
        if (texel->kind == CHANNEL_FLOAT) {
            return scalar_to_double(
                (Scalar){SCALAR_F16, number << (F16_BITS_BUT_SIGN - texel->packed[channel])});
        }
    }
    double value = scalar_to_double((Scalar){texel->stored, number});
    return is_normalized(texel) ? fmax(value / (double)largest_integer(texel, channel), -1) : value;
}

static uint64_t small_float(uint32_t bits, double value) {
    uint32_t dropped = F16_BITS_BUT_SIGN - bits;
    // A NaN's sign or payload would spill into the next channel.
    uint64_t half = scalar_from_double(SCALAR_F16, isnan(value) ? (double)NAN : value <= 0 ? 0 : value).bits;
    return (half + (1U << (dropped - 1))) >> dropped;
}

uint64_t channel_encode(const TexelInfo *texel, uint32_t channel, double value) {
    if (texel->kind == CHANNEL_FLOAT) {
        return texel_is_packed(texel) ? small_float(texel->packed[channel], value) << shift_of(texel, channel)
                                      : scalar_from_double(texel->stored, value).bits;
    }
    uint64_t largest = largest_integer(texel, channel);
    double least = is_signed(texel) ? -(double)largest - !is_normalized(texel) : 0;
    double whole = fmax(rint(is_normalized(texel) ? value * (double)largest : value), least);
    uint64_t integer = whole >= (double)largest ? largest
                       : whole < 0              ? (uint64_t)(int64_t)whole
                                                : (uint64_t)whole;
    return scalar_from_integer(texel->stored, integer).bits << shift_of(texel, channel);
}

bool channel_holds(const TexelInfo *texel, uint32_t channel, double value) {
    if (is_normalized(texel) || texel->is_depth) {
        return value >= (is_signed(texel) ? -1 : 0) && value <= 1;
    }
    double held = channel_decode(texel, channel, channel_encode(texel, channel, value));
    return texel->kind == CHANNEL_FLOAT
               ? !isinf(held) == !isinf(value) && !(texel_is_packed(texel) && value < 0)
               : held == value;
}

void texel_load(const TexelInfo *texel, const void *texels, uint64_t index, double rgba[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        uint64_t at = texel_is_packed(texel) ? index : index * texel->channels + i;
        rgba[i] = i < texel->channels ? channel_decode(texel, i, scalar_load(texel->stored, texels, at).bits)
                                      : (double)(i == 3);
    }
}

void texel_store(const TexelInfo *texel, void *texels, uint64_t index, const double rgba[4]) {
    Scalar number = {texel->stored};
    for (uint32_t i = 0; i < texel->channels; i++) {
        number.bits = (texel_is_packed(texel) ? number.bits : 0) | channel_encode(texel, i, rgba[i]);
        scalar_store(number, texels, texel_is_packed(texel) ? index : index * texel->channels + i);
    }
}

BufferLayout texels_layout(Arena *arena, const Image *image) {
    static const char *const names[] = {"r", "g", "b", "a"};
    const TexelInfo *texel = texel_info(image->format);
    BufferLayout layout = {.count = image_texels(image) * texel_numbers(texel), .is_dense = true};
    for (uint32_t i = 0; i < texel_numbers(texel); i++) {
        LIST_ADD(arena, &layout.members,
                 (BufferMember){.name = texel_numbers(texel) > 1 ? names[i] : NULL,
                                .type = texel->stored,
                                .offset = i * scalar_size(texel->stored),
                                .repeats = {{0, texel_size(texel)}},
                                .depth = 1,
                                .record = 1,
                                .count = image_texels(image),
                                .image = image});
    }
    return layout;
}

static void shrink_texel(const TexelInfo *texel, void *texels, ImageLevel from, ImageLevel to,
                         uint64_t index) {
    bool averages = texel_sampled_type(texel) == SCALAR_F32;
    uint32_t corners = averages ? 8 : 1;
    double mean[4] = {0};
    for (uint32_t corner = 0; corner < corners; corner++) {
        uint64_t rest = index;
        uint64_t source = 0;
        uint64_t stride = 1;
        for (uint32_t axis = 0; axis < 3; axis++) {
            source += stride * MIN_OF(rest % to.size[axis] * 2 + (corner >> axis & 1), from.size[axis] - 1);
            stride *= from.size[axis];
            rest /= to.size[axis];
        }
        double rgba[4];
        texel_load(texel, texels, from.first + source + rest * stride, rgba);
        for (size_t i = 0; i < 4; i++) {
            mean[i] += rgba[i] / corners;
        }
    }
    texel_store(texel, texels, to.first + index, mean);
}

void texels_make_levels(const Image *image, void *texels) {
    for (uint32_t level = 1; level < image->levels; level++) {
        ImageLevel from = image_level(image, level - 1);
        ImageLevel to = image_level(image, level);
        for (uint64_t i = 0; i < to.count; i++) {
            shrink_texel(texel_info(image->format), texels, from, to, i);
        }
    }
}
