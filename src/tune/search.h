// Which points to try next. It knows no device, so recorded times can drive it. docs/tune.md has the method.
#pragma once

#include "tune/surrogate.h"

enum { TUNE_BATCH = 8 };

typedef struct {
    GridPoint point;
    // Its time in each shape, over any time that is the same for all points. Infinite where it failed, and
    // null until it is told.
    const double *costs;
} TuneAttempt;

// Set the first four members.
typedef struct {
    Arena *arena;
    Grid *grid;
    Random random;
    size_t shapes;

    LIST(TuneAttempt) attempts; // in the order in which they were added
    SurrogateBeliefs beliefs;
    size_t batches;
    uint32_t *slots; // a hash table of the attempts: an index from 1, or 0
    size_t slot_count;
} TuneSearch;

// A point that the caller chose, or that an earlier run tried. False when it is known already.
bool tune_search_add(TuneSearch *search, const GridPoint *point);

// Adds up to `wanted` attempts, and returns how many: fewer only when it finds no more. Earlier ones need not
// have been told.
size_t tune_search_propose(TuneSearch *search, size_t wanted);

void tune_search_tell(TuneSearch *search, size_t attempt, const double *costs);
