// Reasons to run an experiment again, after the others of its set.
#pragma once

#include "measure/engine.h"

typedef struct {
    bool (*is_due)(const Engine *engine, const ExperimentResult *result);
    bool (*take)(Engine *engine, const Experiment *experiment, ExperimentResult *result, Error *error);
    bool revises; // it may change the result
} SecondLook;

// It met a dip of the GPU's clock. The better of the two results is kept.
extern const SecondLook look_after_dip;

// The user chose no queue, and the device has another kind. It is timed briefly there, with a warning if that
// tells another story.
extern const SecondLook look_at_other_queue;
extern const SecondLook look_ahead_to_other_queue; // only starts the builds for that
