// The search on a device, and then the confirmation of its best points.
#pragma once

#include "measure/bench.h"
#include "tune/journal.h"

typedef struct {
    TuneSpace *space;
    const Journal *earlier; // trials that are done are not repeated, and suspects come first
    size_t trials;          // in all, those included
    uint64_t deadline_ns;   // for everything, on the clock of os_now_ns; 0: none

    void *context;
    void (*on_trial)(void *context, const JournalEntry *entry); // each time that its phase or outcome changes
} TuneDesc;

// The bench gets an experiment for each shape: the baseline, and the finalists from the most promising on.
// Until then, its observer has one with the baseline alone.
bool tune_run(Bench *bench, const TuneDesc *desc, Error *error);
