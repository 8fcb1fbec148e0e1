// The shape of an image. Outside the device, an image's texels lie without
// gaps: level after level, and in each level by layer, z, y and then x.
#pragma once

#include "model/texel_format.h"

typedef enum {
    IMAGE_UNSETTLED, // no shader has yet said what its sizes mean
    IMAGE_1D,
    IMAGE_2D,
    IMAGE_3D,
    IMAGE_CUBE,   // each six layers are the faces +x, -x, +y, -y, +z, -z
    IMAGE_BUFFER, // a texel buffer
} ImageDimension;

typedef struct {
    TexelFormat format;
    ImageDimension dimension;
    uint32_t
        size[3]; // of level 0, each at least 1. While it is unsettled, they are as typed: layers included.
    uint32_t layers;   // at least 1
    uint32_t levels;   // at least 1
    bool has_file;     // its fill is a file's texels, and no pattern to repeat
    bool has_one_size; // as typed, which for a 2D image is more likely W*H than one row
    bool is_forced;    // it also serves a shader that declares another format
} Image;

typedef struct {
    uint32_t size[3];
    uint64_t first, count; // in texels, of all layers
} ImageLevel;

ImageLevel image_level(const Image *image, uint32_t level);
uint64_t image_texels(const Image *image);      // of all levels
uint64_t image_bytes(const Image *image);       // likewise
uint32_t image_most_levels(const Image *image); // down to one texel

bool image_shapes_equal(const Image *a, const Image *b);
uint32_t image_axes(ImageDimension dimension); // that a coordinate has, without the layer

// How a size is typed: "WxH", "WxHxLAYERS".
const char *image_size_pattern(ImageDimension dimension, bool arrayed);

// "2D image", "cube array", "texel buffer".
const char *image_kind_name(ImageDimension dimension, bool arrayed);

// "texel (3, 7)", "texel (3, 7) of layer 2, level 1".
const char *image_texel_label(Arena *arena, const Image *image, uint64_t texel);
