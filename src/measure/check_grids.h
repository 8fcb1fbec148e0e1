// A look at each indirect grid before its dispatch runs: one past the limits can hang the device.
#pragma once

#include "measure/loaded_experiment.h"

// Runs the passes that come before them, and rejects the variant as wrong at the first that is unfit.
bool check_grids(LoadedExperiment *loaded, LoadedVariant *variant, Error *error);
