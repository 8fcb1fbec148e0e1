// One shape of a case, opened: its shaders, its resources, and a pass for each tuned value.
#pragma once

#include "case/case.h"

typedef struct {
    const char *name;       // "N=64"; null when the case has one shape and no sweep
    Experiment experiment;  // all but its variants
    LIST(CasePass) passes;  // the first is the baseline
    bool baseline_is_extra; // its tuned values are not among those of --tune, so it takes no other form
    Slot free_slot;         // that no shader uses
} Shape;

// The arena may be a short-lived one.
bool case_open_shape(Arena *arena, const Case *loaded, size_t index, Shape *shape, Error *error);
