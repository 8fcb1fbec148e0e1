// Which pipelines and resources each variant has, and whether the device can run it.
#pragma once

#include "measure/loaded_experiment.h"

// Needs no logical device. Skips the variants that the device cannot run, and fails when the baseline of an
// experiment that is not optional is one. What will only be compiled needs no resources. The experiment must
// be closed even after a failure.
bool admit_variants(LoadedExperiment *loaded, Stage last, Error *error);

// One that is added later, with its variant and result.
bool admit_variant(LoadedExperiment *loaded, LoadedVariant *variant, Stage last, Error *error);
