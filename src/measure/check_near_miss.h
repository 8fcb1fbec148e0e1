// What to tell of a variant whose floats fail by little.
#pragma once

#include "measure/check_readback.h"

// A new line with the tolerance that all its buffers would pass, or "" when some miss is wide.
const char *near_miss_hint(LoadedExperiment *loaded, const LoadedVariant *variant, const Scans *scans);
