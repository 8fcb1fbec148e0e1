// Compute pipelines and shader objects, from their making to their end. Each is a kernel when capturing, and
// has twins when a plan names it.
#pragma once

#include "layer.h"

void pipelines_close(Device *device);

extern const Hook pipeline_hooks[];
