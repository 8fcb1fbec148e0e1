// A measuring command from start to end: the job runs in a supervised worker, and what it finished is written
// out even when the driver crashes or hangs, or the user presses Ctrl-C.
#pragma once

#include "model/result.h"
#include "options/command_line.h"
#include "worker/job.h"

// Fills `result` in the arena, also on failure. A wrong variant is a failure with status 1.
bool measurement_run(Arena *arena, const Options *options, FileCache *files, Result *result, Error *error);

// Its first step: checks the destinations, starts the result, and hands the files over to the job.
bool measurement_prepare(Arena *arena, const Options *options, FileCache *files, Result *result, Job *job,
                         Error *error);

const char *measurement_date(Arena *arena); // now, as a result has it
