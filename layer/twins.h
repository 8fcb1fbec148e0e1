// A planned pipeline's twins: one for each set of values that its planned push members take.
#pragma once

#include "recipe.h"

typedef struct TwinSet TwinSet;

// Null unless the plan names it; else it takes the recipe over. It returns when the twins of the plan's own
// values are built, so that a command buffer which is recorded once and submitted for ever gets them too;
// but at once where the program asked not to wait for a compiler.
TwinSet *twin_set_create(Device *device, PipelineRecipe *recipe);
void twin_set_destroy(void *twin_set);

// The twin for these pushed bytes; null while there is none. New values start a build. It never waits for
// one.
VkPipeline twin_for(TwinSet *set, const uint64_t *push);
