// Timestamps that follow from the bound pipeline, for tests of what is concluded from times: a busy machine
// cannot change them. The work itself still runs. FAULT_CLOCK chooses what a dispatch takes:
//
//   size     its module's length, divided by one more than the constants that it is given, and half of that
//            if a loop is marked for unrolling
//   planted  the turns of the loop in test_tune.py's shader, by its constant 0 and its push member `best`
#pragma once

#include "faults/lies.h"

// The clock's function of that name, which calls `real`; or `real`, where the clock has none.
PFN_vkVoidFunction counted_clock_function(const char *name, PFN_vkVoidFunction real);
