// What the driver made of a variant's pipelines: its figures, and under --isa its machine code.
#pragma once

#include "measure/loaded_experiment.h"

// For a variant that is compiled. Adds to its result.
bool compiled_code_record(LoadedExperiment *loaded, LoadedVariant *variant, Error *error);
