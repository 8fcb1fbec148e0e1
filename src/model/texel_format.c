#include "model/texel_format.h"

#include "base/text.h"

static const TexelInfo formats[TEXEL_FORMAT_COUNT] = {
    [TEXEL_RGBA32F] = {"rgba32f", 4, CHANNEL_FLOAT, SCALAR_F32},
    [TEXEL_RGBA16F] = {"rgba16f", 4, CHANNEL_FLOAT, SCALAR_F16},
    [TEXEL_R32F] = {"r32f", 1, CHANNEL_FLOAT, SCALAR_F32},
    [TEXEL_RGBA8] = {"rgba8", 4, CHANNEL_UNORM, SCALAR_U8},
    [TEXEL_RGBA8_SNORM] = {"rgba8_snorm", 4, CHANNEL_SNORM, SCALAR_I8},
    [TEXEL_RG32F] = {"rg32f", 2, CHANNEL_FLOAT, SCALAR_F32},
    [TEXEL_RG16F] = {"rg16f", 2, CHANNEL_FLOAT, SCALAR_F16},
    [TEXEL_R11F_G11F_B10F] = {"r11f_g11f_b10f", 3, CHANNEL_FLOAT, SCALAR_U32, {11, 11, 10}},
    [TEXEL_R16F] = {"r16f", 1, CHANNEL_FLOAT, SCALAR_F16},
    [TEXEL_RGBA16] = {"rgba16", 4, CHANNEL_UNORM, SCALAR_U16},
    [TEXEL_RGB10_A2] = {"rgb10_a2", 4, CHANNEL_UNORM, SCALAR_U32, {10, 10, 10, 2}},
    [TEXEL_RG16] = {"rg16", 2, CHANNEL_UNORM, SCALAR_U16},
    [TEXEL_RG8] = {"rg8", 2, CHANNEL_UNORM, SCALAR_U8},
    [TEXEL_R16] = {"r16", 1, CHANNEL_UNORM, SCALAR_U16},
    [TEXEL_R8] = {"r8", 1, CHANNEL_UNORM, SCALAR_U8},
    [TEXEL_RGBA16_SNORM] = {"rgba16_snorm", 4, CHANNEL_SNORM, SCALAR_I16},
    [TEXEL_RG16_SNORM] = {"rg16_snorm", 2, CHANNEL_SNORM, SCALAR_I16},
    [TEXEL_RG8_SNORM] = {"rg8_snorm", 2, CHANNEL_SNORM, SCALAR_I8},
    [TEXEL_R16_SNORM] = {"r16_snorm", 1, CHANNEL_SNORM, SCALAR_I16},
    [TEXEL_R8_SNORM] = {"r8_snorm", 1, CHANNEL_SNORM, SCALAR_I8},
    [TEXEL_RGBA32I] = {"rgba32i", 4, CHANNEL_SINT, SCALAR_I32},
    [TEXEL_RGBA16I] = {"rgba16i", 4, CHANNEL_SINT, SCALAR_I16},
    [TEXEL_RGBA8I] = {"rgba8i", 4, CHANNEL_SINT, SCALAR_I8},
    [TEXEL_R32I] = {"r32i", 1, CHANNEL_SINT, SCALAR_I32},
    [TEXEL_RG32I] = {"rg32i", 2, CHANNEL_SINT, SCALAR_I32},
    [TEXEL_RG16I] = {"rg16i", 2, CHANNEL_SINT, SCALAR_I16},
    [TEXEL_RG8I] = {"rg8i", 2, CHANNEL_SINT, SCALAR_I8},
    [TEXEL_R16I] = {"r16i", 1, CHANNEL_SINT, SCALAR_I16},
    [TEXEL_R8I] = {"r8i", 1, CHANNEL_SINT, SCALAR_I8},
    [TEXEL_RGBA32UI] = {"rgba32ui", 4, CHANNEL_UINT, SCALAR_U32},
    [TEXEL_RGBA16UI] = {"rgba16ui", 4, CHANNEL_UINT, SCALAR_U16},
    [TEXEL_RGBA8UI] = {"rgba8ui", 4, CHANNEL_UINT, SCALAR_U8},
    [TEXEL_R32UI] = {"r32ui", 1, CHANNEL_UINT, SCALAR_U32},
    [TEXEL_RGB10_A2UI] = {"rgb10_a2ui", 4, CHANNEL_UINT, SCALAR_U32, {10, 10, 10, 2}},
    [TEXEL_RG32UI] = {"rg32ui", 2, CHANNEL_UINT, SCALAR_U32},
    [TEXEL_RG16UI] = {"rg16ui", 2, CHANNEL_UINT, SCALAR_U16},
    [TEXEL_RG8UI] = {"rg8ui", 2, CHANNEL_UINT, SCALAR_U8},
    [TEXEL_R16UI] = {"r16ui", 1, CHANNEL_UINT, SCALAR_U16},
    [TEXEL_R8UI] = {"r8ui", 1, CHANNEL_UINT, SCALAR_U8},
    [TEXEL_R64UI] = {"r64ui", 1, CHANNEL_UINT, SCALAR_U64},
    [TEXEL_R64I] = {"r64i", 1, CHANNEL_SINT, SCALAR_I64},
    [TEXEL_RGBA8_SRGB] = {"rgba8_srgb", 4, CHANNEL_UNORM, SCALAR_U8},
    [TEXEL_D16] = {"d16", 1, CHANNEL_UNORM, SCALAR_U16, .is_depth = true},
    [TEXEL_D32F] = {"d32f", 1, CHANNEL_FLOAT, SCALAR_F32, .is_depth = true},
};

const TexelInfo *texel_info(TexelFormat format) {
    return &formats[format];
}

TexelFormat texel_format_named(const char *name) {
    for (TexelFormat format = TEXEL_UNKNOWN + 1; format < TEXEL_FORMAT_COUNT; format++) {
        if (text_equal_any_case(name, formats[format].name)) {
            return format;
        }
    }
    return TEXEL_UNKNOWN;
}

ScalarType texel_sampled_type(const TexelInfo *texel) {
    if (texel->kind != CHANNEL_UINT && texel->kind != CHANNEL_SINT) {
        return SCALAR_F32;
    }
    return scalar_size(texel->stored) == 8 ? texel->stored
           : texel->kind == CHANNEL_UINT   ? SCALAR_U32
                                           : SCALAR_I32;
}
