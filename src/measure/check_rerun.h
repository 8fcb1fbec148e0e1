// A variant's second run, on another poison and between guard zones. It tells unwritten elements from those
// that look so, and finds results that depend on something other than the inputs.
#pragma once

#include "measure/check_readback.h"

typedef struct {
    const char *stray; // as from run_between_guards
    Scan *first;       // of the first buffer in which the run left other values; null when there is none
    Scan again;        // of that buffer
    double run_ns;
} Rerun;

// `scans` are of the first run; their counts of untouched elements are corrected.
bool rerun_variant(LoadedExperiment *loaded, Arena *arena, LoadedVariant *variant, Scans *scans, Rerun *rerun,
                   Error *error);

// For a variant whose first run was right. Runs it again as needed to find the cause of any change, then
// rejects it, or warns of a baseline that has no steady output.
bool judge_rerun(LoadedExperiment *loaded, Arena *arena, LoadedVariant *variant, Scans *scans, Rerun *rerun,
                 Error *error);
