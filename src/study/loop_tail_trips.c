#include "study/loop_tail_trips.h"

#include <math.h>

#include "base/random.h"

LoopTailWork trips_work(const StudyContext *context, const Params *params) {
    return (LoopTailWork){context->items, (uint32_t)params_number(params, "mean")};
}

uint32_t trips_period(LoopTailWork work) {
    return MIN_OF(work.items, (uint32_t)TRIPS_PERIOD);
}

static double weight_of(TripSpread spread, uint64_t seed, uint32_t index) {
    double unit = random_bits_to_unit(random_at(seed, index));
    switch (spread) {
    case SPREAD_RANDOM:
        return unit;
    case SPREAD_LONG_TAIL:
        return fmin(pow(1 - unit, -1 / 1.5), LONGEST_TAIL); // Pareto's distribution, of shape 1.5
    default:
        return 1;
    }
}

// Shares the total out by weight. Rounding the running sum keeps the total exact.
Trips trips_draw(const StudyContext *context, LoopTailWork work, TripSpread spread) {
    Trips trips = {.period = trips_period(work)};
    double all_weight = 0, weight = 0, total = (double)work.mean * trips.period;
    for (uint32_t i = 0; i < trips.period; i++) {
        all_weight += weight_of(spread, context->settings->seed, i);
    }
    uint32_t *counts = ARENA_NEW(context->arena, uint32_t, trips.period), given = 0;
    for (uint32_t i = 0; i < trips.period; i++) {
        weight += weight_of(spread, context->settings->seed, i);
        counts[i] = (uint32_t)llround(weight / all_weight * total) - given;
        given += counts[i];
        trips.longest = MAX_OF(trips.longest, counts[i]);
    }
    trips.counts = counts;
    return trips;
}

double trips_predicted_ratio(const StudyContext *context, LoopTailWork work, Trips trips) {
    uint32_t lanes = MAX_OF(context->device->subgroup_size, 1);
    double occupied = 0;
    for (uint32_t first = 0; first < trips.period; first += lanes) {
        uint32_t longest = 0;
        for (uint32_t i = first; i < MIN_OF(first + lanes, trips.period); i++) {
            longest = MAX_OF(longest, trips.counts[i]);
        }
        occupied += (double)longest * lanes;
    }
    return occupied / ((double)work.mean * trips.period);
}
