// A plan as the layer reads it: one file of records, with the twins' modules in it.
#pragma once

#include "capture/plan.h"

// Reads the modules from the capture's folder. Refuses one that is not safe to give to a driver, or whose
// constants are not those of the plan's members, since its twins would compute something else.
bool plan_for_layer(Arena *arena, const char *folder, const Plan *plan, uint32_t most_twins, Bytes *file,
                    Error *error);
