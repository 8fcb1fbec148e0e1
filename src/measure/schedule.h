// When to run which variant, and when to stop. It knows no device, so simulations can drive it.
#pragma once

#include "model/ratio.h"
#include "model/settings.h"

enum { SCHEDULE_MAX_BATCH = 256, SCHEDULE_MAX_ROUNDS = 4096 };

// A batch is cut before it would take this long, far below the 2 s after which Windows resets a GPU.
#define SCHEDULE_BATCH_NS 50e6

typedef struct {
    size_t variant_count;
    bool first_is_baseline;
    const double *estimates_ns; // of each variant's time; may be rough
    const Settings *settings;

    void *context;
    // Times the variants that `order` lists, one after another in one submission.
    bool (*run_batch)(void *context, const size_t *order, size_t count, double *times_ns, Error *error);
    double (*now_ns)(void *context);
    double (*resolution_ns)(void *context);

    // Unless it is 0: when the second variant's time over the first's is above this in each of a few rounds,
    // those are all that is taken, and there is no ratio.
    double hopeless_ratio;
} ScheduleDesc;

typedef LIST(double) Samples;

typedef struct {
    Samples *samples; // for each variant, one from each round
    Ratio *ratios;    // for each variant; none for the baseline, or without one
    double warm_up_ns, sampling_ns;
} Sampled;

// Warms up, then takes rounds until every ratio is settled or the budget is spent, but at least
// STATS_MIN_PAIRS. A round runs each variant once, in an order drawn from the seed.
bool schedule_run(Arena *arena, const ScheduleDesc *desc, Sampled *sampled, Error *error);
