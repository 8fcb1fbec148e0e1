// The plots of a user's case.
#pragma once

#include "model/result.h"

// Time and ratio against the last parameter, for each combination of the others.
void case_plots_add(Arena *arena, Result *result);
