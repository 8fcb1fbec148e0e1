// A variant's passes with their storage bound.
#pragma once

#include "measure/loaded_experiment.h"

// Once its pipelines are built and its resources have storage. `wide` is for LoadedVariant.wide_work.
GpuWork *loaded_work_create(LoadedExperiment *loaded, const LoadedVariant *variant, bool wide, Error *error);

uint64_t loaded_address(const LoadedExperiment *loaded, const LoadedVariant *variant,
                        const AddressPatch *patch);
