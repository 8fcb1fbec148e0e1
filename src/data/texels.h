// The channels of texels, as the numbers that a shader sees. sRGB is not decoded: it counts as unorm.
#pragma once

#include "model/buffer_layout.h"
#include "model/image.h"

// `number` is the stored one that holds the channel: its own, or the word of a packed texel.
double channel_decode(const TexelInfo *texel, uint32_t channel, uint64_t number);

// The nearest that the channel holds, to be or-ed into its stored number.
uint64_t channel_encode(const TexelInfo *texel, uint32_t channel, double value);

// Whether encoding would not have to clamp it, nor round it to an integer.
bool channel_holds(const TexelInfo *texel, uint32_t channel, double value);

// The distance between neighbouring values of a normalized channel; 0 for any other.
double channel_step(const TexelInfo *texel, uint32_t channel);

// Of arrays that need not be aligned. Channels that the format lacks load as 0, and alpha as 1.
void texel_load(const TexelInfo *texel, const void *texels, uint64_t index, double rgba[4]);
void texel_store(const TexelInfo *texel, void *texels, uint64_t index, const double rgba[4]);

// Whether its stored numbers are not themselves its values.
static inline bool texel_is_encoded(const TexelInfo *texel) {
    return texel_is_packed(texel) || texel->kind == CHANNEL_UNORM || texel->kind == CHANNEL_SNORM;
}

// A member for each channel, or one for a packed texel. The image must outlive it.
BufferLayout texels_layout(Arena *arena, const Image *image);

// Fills each further level from the one before, with the mean of the texels that it covers; an integer format
// takes the first of them.
void texels_make_levels(const Image *image, void *texels);
