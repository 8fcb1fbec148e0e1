// Images as pictures for people. Layers, and the slices of a 3D image, stand one below the other.
#pragma once

#include "data/buffer_diff.h"
#include "data/png_file.h"

// Unorm and float formats, and unsigned integers of up to 16 bits.
bool picture_can_show(TexelFormat format);

// Level 0. Floats are clamped to [0, 1].
Picture picture_of_image(Arena *arena, const Image *image, const void *texels);

// Every level: the reference in dark grey, and red where a texel fails the diff's tolerance.
Picture picture_of_differences(Arena *arena, const Image *image, const BufferDiff *diff, const void *actual,
                               const void *expected);
