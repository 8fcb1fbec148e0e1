// Whether a device has a pipeline's cooperative matrices. A driver does not check: it crashes, or computes
// nonsense.
#pragma once

#include "gpu/internal.h"

// Adds the features that the shapes take.
bool matrices_admit(Gpu *gpu, FeatureSet *features, const GpuPipeline *pipeline, Error *why_not);
