// What a variant's passes do with its resources, and whether they and the device allow it.
#pragma once

#include "measure/loaded_experiment.h"

// Notes each use in the variant's resources. Its pipelines must have been admitted.
bool admit_resource_uses(LoadedExperiment *loaded, LoadedVariant *variant, Error *why_not);
