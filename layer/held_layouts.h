// A program may destroy a layout once its pipeline is made, but a twin built later needs it. So the layouts
// of a planned pipeline or shader object are destroyed only after it, and a set's layout only after the
// pipelines' layouts that have it.
#pragma once

#include "recipe.h"

// False, holding none, when there is no memory.
bool layouts_hold(Device *device, const PipelineRecipe *recipe);
void layouts_release(Device *device, const PipelineRecipe *recipe);

void layouts_close(Device *device);

extern const Hook layout_hooks[];
