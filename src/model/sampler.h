// The ways of sampling an image, and the text that names one.
#pragma once

#include "base/arena.h"

typedef enum { WRAP_CLAMP, WRAP_REPEAT, WRAP_MIRROR, WRAP_BORDER } SamplerWrap; // a border of zeros

// Of a shadow sampler: when the reference value passes against the texel.
typedef enum { SHADOW_NONE, SHADOW_LESS, SHADOW_LEQUAL, SHADOW_GREATER, SHADOW_GEQUAL } ShadowTest;

// What becomes of the texels that a filter takes.
typedef enum { REDUCTION_MEAN, REDUCTION_MIN, REDUCTION_MAX } SamplerReduction;

typedef struct {
    bool linear; // within a level and between levels; else the nearest texel
    SamplerWrap wrap;
    ShadowTest shadow;
    SamplerReduction reduction; // the mean in a shadow sampler
    bool mips_otherwise;        // between levels it takes the other filter
    bool unnormalized;          // its coordinates count texels
} Sampler;

bool samplers_equal(Sampler a, Sampler b);

// As --sampler takes it. The caller adds the place to an error.
bool sampler_parse(Arena *arena, const char *text, Sampler *sampler, Error *error);
const char *sampler_format(Arena *arena, Sampler sampler);
