// A program's samplers, in the terms of a case.
#pragma once

#include "model/sampler.h"
#include "saving.h"

// Of the images that a sampler may meet. Settings that cannot touch them need not be kept.
typedef struct {
    uint32_t axes, levels; // the most that any has
} SampledExtent;

// Returns null, or why a case cannot give it: "has a border that is not transparent black".
const char *sampler_describe(Saving *saving, VkSampler handle, SampledExtent extent, Sampler *sampler);

extern const Hook sampler_hooks[];
