// What the trials of a search say about each tuned key.
#pragma once

#include "base/text.h"
#include "model/tuning.h"

#define TUNING_NEAR_BEST 1.05

typedef struct {
    const char *name;
    Params values; // that were timed, rising where they are numbers
    double *least; // for each of them, the least ratio of a point that has it
    double effect; // the slower over the faster of two points that differ in this key alone: the median
    size_t pairs;  // of such points; without any there is no effect
    double
        effect_on_best; // the same for the pairs that have the best point, as the other's time over its own
    size_t pairs_with_best;
} TunedKey;

typedef LIST(TunedKey) TunedKeys;

// Its ratio in the search; 0 when it has none.
double tuning_searched_ratio(const Tuning *tuning, const Params *values);

// Of all points, in the order of the case.
StringList tuning_key_names(Arena *arena, const Tuning *tuning);

// Those that were timed with several values, from the largest effect on.
TunedKeys tuning_keys(Arena *arena, const Tuning *tuning);

// Its index among the key's values; their count when the point lacks the key.
size_t tuned_key_index(const TunedKey *key, const TunedPoint *point);
