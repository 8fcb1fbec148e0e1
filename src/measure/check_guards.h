// Runs that show whether a variant writes outside its buffers.
#pragma once

#include "measure/loaded_experiment.h"

// As loaded_run, with a pattern in the guard zones. `stray` gets "past the end of binding 0 (sums), by
// 4 bytes", or null. Under robust access the run is not the user's, and what it computes means nothing.
bool run_between_guards(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, const char **stray,
                        Error *error);
