// The grid of a dispatch, from --groups, or from --threads and --per-thread; and its subgroup size.
#pragma once

#include "case/pass.h"

// Takes a pass that has its values. Whether the device can run the grid is the engine's to say.
bool dispatch_size_set(const PassMaker *maker);
