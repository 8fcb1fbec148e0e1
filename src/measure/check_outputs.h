// What the check of a variant leaves for its result and for its timing.
#pragma once

#include "measure/check_readback.h"

// Variants that match one reference share its summary, which is so computed only once.
typedef struct {
    const Resource *resource;
    const FloatSummary *floats;
} SummarizedReference;

typedef struct {
    LoadedExperiment *loaded;
    LIST(SummarizedReference) summarized;
} OutputRecorder;

// Lists the variant's outputs in its result, and marks the storage that must be restored before each sample.
// The baseline comes first.
void record_outputs(OutputRecorder *recorder, LoadedVariant *variant, const Scans *scans,
                    const Scans *baseline);
