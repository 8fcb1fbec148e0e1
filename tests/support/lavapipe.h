// The engine on lavapipe.
#pragma once

#include "measure/bench.h"

// With those of `settings`, but for the device. Fails the test when it cannot.
Bench *open_lavapipe(Arena *arena, Settings settings);

Bench *open_lavapipe_to_check(Arena *arena); // with the defaults, and timing nothing
Bench *open_validating(Arena *arena);        // and timing briefly

void close_cleanly(Bench *bench); // with no validation message
