// The search for the values to keep specialized. It knows no shader and no device, only ratios.
#pragma once

#include "base/arena.h"
#include "model/ratio.h"

// For each candidate, whether it is specialized.
typedef const bool *KeySet;

typedef struct {
    size_t count; // of candidates
    double threshold_percent;

    // Every ratio is a time over the time with all candidates specialized. None means that it could not be
    // timed.
    Ratio none_specialized;
    const Ratio *all_but; // each candidate

    void *context;
    bool (*measure)(void *context, const KeySet *sets, size_t count, Ratio *ratios, Error *error);
} SearchDesc;

// All from the last measurement, which was of this set.
typedef struct {
    bool *kept;
    Ratio ratio;
    Ratio *without; // each kept candidate
} Found;

// A set that costs nothing, and from which no member can be dropped. Where pushing a candidate gains time,
// the gain is not spent on pushing others. It measures about two sets for each candidate at most, and usually
// far fewer.
bool search_run(Arena *arena, const SearchDesc *desc, Found *found, Error *error);

// Whether the ratio speaks for specializing. Short of a verdict, it does when the best estimate is past the
// threshold and some cost is certain, or when the estimate is far past it.
bool search_costs(Ratio ratio, double threshold_percent);

// Whether the ratio rules out a cost past the threshold.
bool search_is_free(Ratio ratio, double threshold_percent);

// Whether one set is slower than another by more than the threshold, whatever their intervals hide.
bool search_is_above(Ratio ratio, Ratio other, double threshold_percent);

// The one of two shapes' ratios that speaks more for specializing.
Ratio search_worse(Ratio a, Ratio b, double threshold_percent);

// Copies of `set` that have, or lack, one more candidate.
bool *key_set_with(Arena *arena, KeySet set, size_t count, size_t key, bool specialized);
bool *key_set_filled(Arena *arena, size_t count, bool specialized);

bool key_set_is_full(KeySet set, size_t count);
