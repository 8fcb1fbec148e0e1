// The formats of images and texel buffers, under GLSL's names.
#pragma once

#include "model/scalar.h"

// Numbered as in SPIR-V, up to the last that a shader can declare.
// clang-format off
typedef enum {
    TEXEL_UNKNOWN,
    TEXEL_RGBA32F, TEXEL_RGBA16F, TEXEL_R32F, TEXEL_RGBA8, TEXEL_RGBA8_SNORM, TEXEL_RG32F, TEXEL_RG16F,
    TEXEL_R11F_G11F_B10F, TEXEL_R16F, TEXEL_RGBA16, TEXEL_RGB10_A2, TEXEL_RG16, TEXEL_RG8, TEXEL_R16, TEXEL_R8,
    TEXEL_RGBA16_SNORM, TEXEL_RG16_SNORM, TEXEL_RG8_SNORM, TEXEL_R16_SNORM, TEXEL_R8_SNORM,
    TEXEL_RGBA32I, TEXEL_RGBA16I, TEXEL_RGBA8I, TEXEL_R32I, TEXEL_RG32I, TEXEL_RG16I, TEXEL_RG8I, TEXEL_R16I,
    TEXEL_R8I,
    TEXEL_RGBA32UI, TEXEL_RGBA16UI, TEXEL_RGBA8UI, TEXEL_R32UI, TEXEL_RGB10_A2UI, TEXEL_RG32UI, TEXEL_RG16UI,
    TEXEL_RG8UI, TEXEL_R16UI, TEXEL_R8UI, TEXEL_R64UI, TEXEL_R64I,
    TEXEL_LAST_DECLARED = TEXEL_R64I,
    TEXEL_RGBA8_SRGB, TEXEL_D16, TEXEL_D32F,
    TEXEL_FORMAT_COUNT,
} TexelFormat;
// clang-format on

typedef enum { CHANNEL_FLOAT, CHANNEL_UNORM, CHANNEL_SNORM, CHANNEL_UINT, CHANNEL_SINT } ChannelKind;

typedef struct {
    const char *name; // "rgba8"; null for TEXEL_UNKNOWN
    uint32_t channels;
    ChannelKind kind;
    ScalarType stored; // of a channel; of a packed format, the u32 that holds them all
    uint8_t packed[4]; // the bits of each channel, from the lowest; zeros unless it is packed
    bool is_depth;
} TexelInfo;

const TexelInfo *texel_info(TexelFormat format);
TexelFormat texel_format_named(const char *name); // in any case; TEXEL_UNKNOWN when there is none

static inline bool texel_is_packed(const TexelInfo *texel) {
    return texel->packed[0] > 0;
}

// How many numbers of the stored type a texel takes.
static inline uint32_t texel_numbers(const TexelInfo *texel) {
    return texel_is_packed(texel) ? 1 : texel->channels;
}

static inline size_t texel_size(const TexelInfo *texel) {
    return texel_numbers(texel) * scalar_size(texel->stored);
}

// What a shader reads from it: f32, u32, i32, u64 or i64.
ScalarType texel_sampled_type(const TexelInfo *texel);
