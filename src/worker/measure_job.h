// A job that measures. The worker sends what is new in its result as a small result of its own, and the
// parent joins the pieces, so that what was finished outlives a crash.
#pragma once

#include "measure/bench.h"
#include "worker/link.h"
#include "worker/supervisor.h"

typedef bool (*Measurer)(Bench *bench, const void *context, Error *error);

// In the worker: opens the device, and lets `measure` use it.
bool measure_job_serve(WorkerLink *link, const Settings *settings, Measurer measure, const void *context,
                       Error *error);

// In the parent: adds to `result`, in the arena, however the worker ends.
WorkerEnding measure_job_collect(Arena *arena, const Job *job, ProgressSink progress, Result *result,
                                 Error *error);
