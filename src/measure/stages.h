// One experiment through its stages: compile, check, time.
#pragma once

#include "measure/engine.h"

// Fills `result`, in the engine's arena of results.
bool stages_run(Engine *engine, const Experiment *experiment, Stage last, ExperimentResult *result,
                Error *error);

// Notes the pipelines and features that it will need. A fault is left for stages_run to find.
void stages_foresee(Engine *engine, const Experiment *experiment);

// Readies the device and its instruments, as the first experiment otherwise does.
bool stages_start(Engine *engine, Stage last, Error *error);

// The same for any mode, and then lets the builders start on what has been foreseen.
bool stages_request(Engine *engine, GpuMode mode, Stage last, Error *error);
