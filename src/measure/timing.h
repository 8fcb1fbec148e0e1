// Times the variants that passed their checks, and fills in their results.
#pragma once

#include "measure/instruments.h"
#include "measure/loaded_experiment.h"

// Opens the instruments if they are closed, and reads the gauge while the GPU is still awake from making the
// device.
bool timing_prepare(Engine *engine, bool robust, Error *error);

bool time_variants(LoadedExperiment *loaded, Error *error);

// After a change of queue: fills the buffers anew, and puts the times into `result`, which has the same
// variants.
bool time_variants_again(LoadedExperiment *loaded, double budget_s, ExperimentResult *result, Error *error);
