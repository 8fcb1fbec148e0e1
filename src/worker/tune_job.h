// The job of `tune`. Its worker reports each trial as it goes, so that after a crash another can go on
// without the point that caused it.
#pragma once

#include "tune/journal.h"
#include "worker/measure_job.h"

// In the worker.
bool tune_job_serve(WorkerLink *link, const Job *job, const Case *loaded, Error *error);

typedef struct {
    Job job;
    Journal *journal; // with any trials of an earlier run
    ProgressSink progress;
    bool (*on_trial)(void *context,
                     Error *error); // the journal has another that is done; gets the sink's context
} TuneSupervision;

// In the parent: starts as many workers as it takes. Adds to the journal and to `result`, however it ends.
bool tune_job_collect(Arena *arena, const TuneSupervision *desc, Result *result, Error *error);
