// Variants mostly leave the very same bytes, and reading a large buffer back is most of what a check costs.
// So a GPU keeps a copy of the last contents that passed, and a buffer that equals it takes that scan's
// findings.
#pragma once

#include "measure/check_readback.h"

// Takes a scan whose diff has been started. Sets `found` when it has filled in the findings.
bool repeat_recall(LoadedExperiment *loaded, Scan *scan, bool *found, Error *error);

// After a scan that read the buffer back.
bool repeat_remember(LoadedExperiment *loaded, const Scan *scan, Error *error);
