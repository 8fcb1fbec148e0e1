// Where the time of a variant with several passes goes. A timestamp between two passes would lengthen the
// variant, so this takes runs of its own, after the samples.
#pragma once

#include "measure/loaded_experiment.h"

// Of a variant that has been timed.
bool time_passes(LoadedExperiment *loaded, LoadedVariant *variant, Error *error);
