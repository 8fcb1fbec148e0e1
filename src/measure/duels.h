// Many variants, each checked and timed against a baseline by itself. The baseline's resources and outputs
// stay on hand from one to the next, and since both are timed in the same rounds, ratios of different duels
// compare even when the clock has drifted. Nothing here adds to the bench's result.
#pragma once

#include "measure/bench.h"

typedef struct Duels Duels;

// Each baseline is an experiment with one variant, and must outlive the duels.
Duels *duels_open(Bench *bench, const Experiment *baselines, size_t count);

// Frees what is kept on the device. Until then, the bench may run nothing else. More duels may follow.
void duels_release(Duels *duels);

// How many variants are worth having built ahead of their duels; 0 when each is built as it is needed.
size_t duels_lead(const Duels *duels);

// Lets other threads build its pipelines.
bool duels_foresee(Duels *duels, const Experiment *experiment, Error *error);

// Whether those threads may work during duels. If not, they must be awaited first.
bool duels_overlap_builds(const Duels *duels);

// A failed build is left for its duel to report.
void duels_await_builds(Duels *duels);

typedef struct {
    size_t baseline;              // its index
    const Experiment *experiment; // that baseline's, with a second variant
    double max_time_s;
    double hopeless_ratio; // a variant that is this much slower than the baseline gets only a few samples
} Duel;

// An experiment may also have any other number of variants, and is then measured as usual. The result lives
// as long as the bench.
bool duels_run(Duels *duels, const Duel *duel, ExperimentResult *result, Error *error);
