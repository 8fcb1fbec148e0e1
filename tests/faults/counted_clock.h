// Timestamps that follow from the bound pipeline, for tests of what is concluded from times: a busy machine
// cannot change them. A pipeline takes its module's length, divided by one more than the constants that it is
// given, and half of that if a loop is marked for unrolling. The work itself still runs.
#pragma once

#include "faults/lies.h"

// The clock's function of that name, which calls `real`; or `real`, where the clock has none.
PFN_vkVoidFunction counted_clock_function(const char *name, PFN_vkVoidFunction real);
