// A measuring command from start to end: the job runs in a supervised worker, and what it finished is written
// out even when the driver crashes or hangs, or the user presses Ctrl-C.
#pragma once

#include "measure/bench.h"
#include "options/command_line.h"

// Runs in the worker, which has a copy of the caller's memory: only the bench's result comes back.
typedef bool (*MeasurementJob)(Bench *bench, const void *context, Error *error);

// Fills `result` in the arena, also on failure. A wrong variant is a failure with status 1.
bool measurement_run(Arena *arena, const Options *options, MeasurementJob job, const void *context,
                     Result *result, Error *error);
