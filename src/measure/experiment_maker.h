// The experiments of a set, one after another. Where the set allows it, other threads make the next few.
#pragma once

#include "measure/bench.h"

typedef struct {
    Arena arena;
    const ExperimentSet *set;
    struct MadeExperiment *ring; // the one that was handed out, and those ahead of it
    size_t ahead, started, taken;
} ExperimentMaker;

ExperimentMaker maker_open(const ExperimentSet *set, size_t ahead);

// Null on failure. It lasts until the next call.
const Experiment *maker_next(ExperimentMaker *maker, Error *error);

void maker_close(ExperimentMaker *maker);
