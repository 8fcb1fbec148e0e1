// How often a loop runs, where it plainly counts up to a known limit and has no other way out.
#pragma once

#include "spirv/loops.h"
#include "spirv/ranges.h"

// Infinite for any other loop.
double loop_most_turns(Loop loop, const IntegerRange *ranges);
