// The trip counts of the study `loop-tail`, and the time that they predict.
#pragma once

#include "study/study.h"

enum {
    TRIPS_PERIOD = 1 << 18, // divides the number of items, so every spread has exactly the same total
    LONGEST_TAIL = 64,      // times the shortest loop of the long tail
};

typedef enum { SPREAD_EVEN, SPREAD_RANDOM, SPREAD_LONG_TAIL } TripSpread;

typedef struct {
    uint32_t items, mean;
} LoopTailWork;

// The items repeat these counts.
typedef struct {
    const uint32_t *counts;
    uint32_t period, longest;
} Trips;

LoopTailWork trips_work(const StudyContext *context, const Params *params);

uint32_t trips_period(LoopTailWork work);

Trips trips_draw(const StudyContext *context, LoopTailWork work, TripSpread spread);

// The time over the even spread's, if each subgroup takes as long as its longest lane and nothing else
// counts.
double trips_predicted_ratio(const StudyContext *context, LoopTailWork work, Trips trips);
