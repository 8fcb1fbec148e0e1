// The grid of a dispatch, from --groups, or from --threads and --per-thread; and its subgroup size.
#pragma once

#include "case/pass.h"

// Takes a setup that has its values. Whether the device can run the grid is the engine's to say.
bool grid_set(Arena *arena, const Recipe *recipe, Setup *setup, Missing *missing, Error *error);
