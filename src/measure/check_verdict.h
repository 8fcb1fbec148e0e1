// Whether what a variant wrote is right.
#pragma once

#include "measure/check_readback.h"

// Rejects the variant if not. `baseline` is empty while the baseline itself is judged.
void judge_variant(LoadedExperiment *loaded, LoadedVariant *variant, const Scans *scans,
                   const Scans *baseline);
