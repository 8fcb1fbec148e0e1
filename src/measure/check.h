// Runs each variant once and judges what it wrote. A variant that fails becomes STATUS_WRONG.
#pragma once

#include "measure/check_outputs.h"

bool check_variants(LoadedExperiment *loaded, Error *error);

// For variants that come one by one, after the baseline. Set `loaded` here and in the recorder, and free
// `references` at the end.
typedef struct {
    LoadedExperiment *loaded;
    Arena references; // the baseline's outputs, which can be large
    Scans baseline;
    OutputRecorder recorder;
    bool reruns_mean_nothing; // in a probe whose values do not suit the baseline itself
} Checker;

bool check_next(Checker *checker, LoadedVariant *variant, Error *error);
