// Whether what a variant wrote is right.
#pragma once

#include "measure/check_readback.h"

// Rejects the variant if not. `baseline` is empty while the baseline itself is judged.
void judge_variant(LoadedExperiment *loaded, LoadedVariant *variant, const Scans *scans,
                   const Scans *baseline);

// Of the first buffer that differs from its reference; null when none does.
const char *describe_mismatch(LoadedExperiment *loaded, const LoadedVariant *variant, const Scans *scans);

// Names the probe, if the fault showed in one.
void reject_as_wrong(LoadedExperiment *loaded, LoadedVariant *variant, const char *fault);
