// A capture's cases, measured in turn in the worker. One that cannot be loaded or made into an experiment is
// refused, and the rest go on.
#pragma once

#include "case/variant_build.h"
#include "measure/bench.h"

typedef struct {
    const char *id; // of its experiment
    Case loaded;
    const char *refusal; // why it cannot be loaded
} SeriesCase;

typedef struct CaseSeries {
    const void *context;
    bool (*make)(Arena *scratch, const struct CaseSeries *series, size_t index, Experiment *experiment,
                 Error *error);
    bool (*measure)(Bench *bench, const struct CaseSeries *series, size_t index, Experiment experiment,
                    Error *error);
    LIST(SeriesCase) cases;
    const DeviceInfo *device; // while it is measured
} CaseSeries;

// Loads the case at `path`, under the flags of `options`.
void case_series_add(Arena *arena, CaseSeries *series, const char *id, const char *path,
                     const Options *options, FileCache *files);

// A Measurer.
bool case_series_measure(Bench *bench, const void *case_series, Error *error);
