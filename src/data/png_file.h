// PNG files, through libpng. Their numbers are taken as stored: no gamma or colour profile is applied.
#pragma once

#include "model/scalar.h"

#define MAX_PICTURE_PIXELS ((uint64_t)1 << 28) // of one that is read

// Rows from the top, without gaps.
typedef struct {
    uint32_t width, height;
    uint32_t channels; // 1 for grey, or 4
    ScalarType type;   // u8 or u16
    const uint8_t *numbers;
} Picture;

bool png_file_has_magic(Bytes file);

// Any PNG comes out with four channels. Safe on any bytes.
bool png_file_read(Arena *arena, Bytes file, Picture *picture, Error *error);

bool png_file_write(const char *path, Picture picture, Error *error);
