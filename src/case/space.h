// The combinations of values that --tune, --sweep and --values stand for, and the conditions of --where.
#pragma once

#include "case/names.h"
#include "model/series.h"

typedef struct {
    OptionValue given; // names the key. For a let or a macro, it is an entry of --let or -D.
    StringList values;
    const CaseShader *owner; // of a key: the first shader that has it, and so gives its type
    KeyTarget target;
} SpaceAxis;

typedef LIST(SpaceAxis) SpaceAxes;

// One axis for each entry of --tune or --sweep whose key, let or macro one of the variants has. Flags win: a
// later one replaces an axis of the same key, and one that fixes, tunes or sweeps a key ends the case file's
// other series of it.
bool space_read(Arena *arena, OptionId option, const CaseVariant *variants, size_t count, SpaceAxes *axes,
                Error *error);

// Whether that entry fixes, tunes or sweeps the axis's key, by whichever of its names.
bool space_names_axis(Arena *arena, const SpaceAxis *axis, const OptionValue *given);

// Whether a key of --tune or --sweep is a let, define:MACRO or subgroup-size.
bool space_names_no_key(const CaseShaders *shaders, const char *key);

// The first value of each tuned or swept macro, so that a shader which needs one can be compiled. Any -D
// overrides these.
bool space_first_macros(Arena *arena, const OptionList *option_list, OptionList *macros, Error *error);

// How many combinations there are: 1 with no axes, and SIZE_MAX where the product would pass it.
size_t space_count(const SpaceAxes *axes);

// One combination. The last axis changes fastest.
OptionList space_at(Arena *arena, const SpaceAxes *axes, size_t index);

// The same axes and values, owned by the shaders that the variant has in another shape.
SpaceAxes space_for_shape(Arena *arena, const SpaceAxes *axes, const CaseVariant *variant);

// Whether the variant gives the axis a value without the series.
bool space_has_untuned(Arena *arena, const SpaceAxis *axis, const CaseVariant *variant);

// The values that the variant has without the series. An axis that has none takes the first of its list.
bool space_untuned(Arena *arena, const SpaceAxes *axes, const CaseVariant *variant, OptionList *series,
                   Error *error);

// `unmet` gets the first of the conditions that is false, or null. One that needs a name of another variant
// is about that one, and holds.
bool space_test(CaseNames *names, const OptionList *conditions, const OptionValue **unmet, Error *error);

// What one value of a combination is called: "WG", "define:TILE".
const char *space_key(Arena *arena, const OptionValue *given);

// "WG=64,UNROLL=2"
const char *space_point_name(Arena *arena, const OptionList *series);
