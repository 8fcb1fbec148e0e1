// How many of an output's floats are no ordinary numbers.
#pragma once

#include "model/buffer_layout.h"

// Of the floats that hold no poison.
typedef struct {
    uint64_t written, nan, infinite;
} FloatCensus;

FloatCensus float_census(const BufferLayout *layout, Bytes values);
