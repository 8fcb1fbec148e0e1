// A case as a grid, and the experiments that points of it stand for.
#pragma once

#include "case/shape.h"
#include "tune/conditions.h"

enum { MAX_TUNED_SHAPES = 64 };

typedef struct {
    const char *name; // "variant", "form", or a key of --tune
    StringList values;
    OptionId fixed_by; // the option that would give it one value; OPTION_COUNT for the variant and the form
    SpaceAxis source;  // of a key, in the first variant that has it
} TuneAxis;

typedef struct {
    SpaceAxes axes;
    size_t *grid_axes; // where each of those is in the grid
} TunedVariant;

typedef struct {
    PointChoices opening; // the baseline, and a point of each other variant
    Params present;       // the baseline's values
    StringList warnings;  // when those are not the case's own
} TunedShape;

// It must stay where it is opened.
typedef struct {
    const Case *loaded;
    Grid grid;
    LIST(TuneAxis)
    axes; // of the grid: the variant, if there are several, the form, if keys are varied, and the keys
    LIST(TunedVariant) variants;
    LIST(TunedShape) shapes;
    Forms forms; // none when no key is varied
    Conditions conditions;
} TuneSpace;

// Finds what is wrong with the case without a device. It must be closed even after a failure.
bool tune_space_open(Arena *arena, const Case *loaded, TuneSpace *space, Error *error);
void tune_space_close(TuneSpace *space);

// Without the keys that its variant lacks. params_format makes them the name of its variant in experiments.
Params tune_space_values(Arena *arena, const TuneSpace *space, const GridPoint *point);

// False when the space has no such point.
bool tune_space_find(const TuneSpace *space, const Params *values, GridPoint *point);

// The shape's baseline, and then those of the points that are not the same.
bool tune_space_experiment(Arena *arena, const TuneSpace *space, size_t shape, const GridPoints *points,
                           uint32_t push_limit, Experiment *experiment, Error *error);
