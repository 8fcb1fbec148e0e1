// One shape of a case, opened: its variants, its resources, and a point for each tuned value.
#pragma once

#include "case/case.h"
#include "case/spec.h"

typedef struct {
    const char *name; // "N=64"; null when the case has one shape and no sweep
    const char *id;   // of its experiment
    Params params;
    CaseSpec spec;
    QueueKind queue; // these three as in an Experiment
    bool evict;
    uint64_t other_work_bytes;
    StringList warnings;
    bool baseline_is_extra; // its tuned values are not among those of --tune, so it takes no other form
    Slot free_slot;         // that no shader uses
    CaseVariants variants;  // as they are without --tune
    ResourceTable *table;   // these two are for making further points
} Shape;

// The arena may be a short-lived one.
bool case_open_shape(Arena *arena, const Case *loaded, size_t index, Shape *shape, Error *error);

typedef struct {
    size_t variant; // its index
    OptionList series;
} PointChoice;

typedef LIST(PointChoice) PointChoices;

// With just these points, in place of the tuned spaces. The first is the baseline, and each variant needs
// one.
bool case_open_points(Arena *arena, const Case *loaded, size_t index, const PointChoices *choices,
                      Shape *shape, Error *error);

// Adds those of --forms, or the usual ones.
bool case_read_forms(Arena *arena, const OptionList *option_list, Forms *forms, Error *error);

typedef bool (*ShapeCheck)(Arena *scratch, const Case *loaded, const Shape *shape, size_t index,
                           Error *error);

// Opens every shape once, so that bad input is found before a device is needed. `check` may be null.
bool case_try_shapes(const Case *loaded, ShapeCheck check, Error *error);
