// One experiment through its stages: compile, check, time.
#pragma once

#include "measure/engine.h"

// Fills `result`, in the engine's arena of results.
bool stages_run(Engine *engine, const Experiment *experiment, Stage last, ExperimentResult *result,
                Error *error);
