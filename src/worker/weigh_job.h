// Measures a capture's weighings. One that is refused, fails or crashes gets its reason, and the rest go on.
#pragma once

#include "advise/program_question.h"
#include "model/result.h"
#include "options/command_line.h"
#include "worker/link.h"
#include "worker/supervisor.h"

// In the worker. The job is an `advise` of a folder, and its notes are the weighings to do.
bool weigh_job_serve(Arena *arena, WorkerLink *link, const Job *job, const Options *options, Error *error);

// In the parent: works through the question's agenda. `result` gets an experiment for each weighing, and
// `ids` are its device's. That is the capture's unless --device is given. Fails when it cannot be opened, and
// on Ctrl-C.
bool weigh_capture(Arena *arena, const Options *options, ProgramQuestion *question, ProgressSink progress,
                   Result *result, LayerDeviceIds *ids, Error *error);
