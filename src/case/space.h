// The combinations of values that --tune, --sweep and --values stand for.
#pragma once

#include "case/shader.h"
#include "model/scalar_parse.h"

typedef struct {
    Given given; // names the key
    ScalarList values;
    Target target;
} Axis;

typedef LIST(Axis) Axes;

// One axis for each entry of `list` whose key one of the programs has, typed by the first that does.
// Flags win: a later one replaces an axis of the same key, and one that fixes, tunes or sweeps a key ends the
// case file's other series of it.
bool series_read(Arena *arena, const Recipe *list, const Program *programs, size_t count, Axes *axes,
                 Error *error);

// How many combinations there are: 1 with no axes, and SIZE_MAX where the product would pass it.
size_t series_count(const Axes *axes);

// One combination, for setup_make. The last axis changes fastest.
Recipe series_at(Arena *arena, const Axes *axes, size_t index);

// The entry that sets an axis to any value.
Given series_value(Arena *arena, const Axis *axis, Scalar value);

// "WG=64,UNROLL=2"
const char *series_name(Arena *arena, const Recipe *series);
