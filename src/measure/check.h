// Runs each variant once and judges what it wrote. A variant that fails becomes STATUS_WRONG.
#pragma once

#include "measure/loaded_experiment.h"

bool check_variants(LoadedExperiment *loaded, Error *error);
