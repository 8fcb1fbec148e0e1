// Times the variants that passed their checks, and fills in their results.
#pragma once

#include "measure/instruments.h"
#include "measure/loaded_experiment.h"

// Opens the instruments if they are closed, and reads the gauge while the GPU is still awake from making the
// device.
bool timing_prepare(Engine *engine, bool robust, Error *error);

bool time_variants(LoadedExperiment *loaded, Error *error);
