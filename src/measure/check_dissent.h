// Tuned points are compared with the module's defaults, which in some modules are only placeholders.
#pragma once

#include "measure/loaded_experiment.h"

// After the checks. If no tuned point matches the baseline, adds to their reasons which match each other.
bool explain_dissent(LoadedExperiment *loaded, Error *error);
