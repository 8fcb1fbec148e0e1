// A baseline with no expected values is the reference for all others, and nothing checks it. These are the
// signs, short of that, that its output or its time means little.
#pragma once

#include "measure/check_readback.h"

// `scans` are of the baseline's first run, with the contents kept. Adds warnings.
void warn_of_weak_baseline(LoadedExperiment *loaded, const LoadedVariant *baseline, const Scans *scans);
