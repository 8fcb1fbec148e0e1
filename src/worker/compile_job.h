// A job that only compiles. Each target gets a worker of its own, whose environment makes a driver see that
// chip.
#pragma once

#include "model/chips.h"
#include "worker/measure_job.h"

// In the worker: as measure_job_serve, on the device of the job's route.
bool compile_job_serve(WorkerLink *link, const Job *job, Settings settings, Measurer measure,
                       const void *context, Error *error);

// A Measurer that compiles one small shader, to show that a target works.
bool compile_job_probe(Bench *bench, const void *context, Error *error);

// In the parent: tries the chip's routes until one gives a device, and then adds the target and all that its
// worker finishes to `result`. A null chip is this machine's device. So when no target was added, there is
// none such here, and the error says what to install.
WorkerEnding compile_job_collect(Arena *arena, Job job, const Chip *chip, ProgressSink progress,
                                 Result *result, Error *error);
