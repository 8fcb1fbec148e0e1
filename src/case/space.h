// The combinations of values that --tune, --sweep and --values stand for.
#pragma once

#include "case/shader.h"
#include "model/series.h"

typedef struct {
    OptionValue given; // names the key
    ScalarList values;
    KeyTarget target;
} SpaceAxis;

typedef LIST(SpaceAxis) SpaceAxes;

// One axis for each entry of `list` whose key one of the shaders has, typed by the first that does.
// Flags win: a later one replaces an axis of the same key, and one that fixes, tunes or sweeps a key ends the
// case file's other series of it.
bool space_read(Arena *arena, const OptionList *list, const CaseShader *shaders, size_t count,
                SpaceAxes *axes, Error *error);

// How many combinations there are: 1 with no axes, and SIZE_MAX where the product would pass it.
size_t space_count(const SpaceAxes *axes);

// One combination, for pass_make. The last axis changes fastest.
OptionList space_at(Arena *arena, const SpaceAxes *axes, size_t index);

// The entry that sets an axis to any value.
OptionValue space_value(Arena *arena, const SpaceAxis *axis, Scalar value);

// "WG=64,UNROLL=2"
const char *space_point_name(Arena *arena, const OptionList *series);
