// The texels in a PNG, a .npy file or a file of raw bytes.
#pragma once

#include "model/image.h"

typedef struct {
    Bytes texels;     // in the format that was asked for; they may point into the file
    uint32_t size[3]; // zeros for a file that does not say
} ImageFile;

// Converts whatever has one meaning in the format, and refuses what would lose more than precision: a value
// out of range, or a channel that is in use. With `is_sized`, a flat array is taken as whole texels. Safe on
// any bytes.
bool image_file_read(Arena *arena, Bytes file, TexelFormat format, bool is_sized, ImageFile *image,
                     Error *error);
