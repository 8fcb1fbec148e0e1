// One step of the search as experiments: the same variants, timed in each of the case's shapes.
#pragma once

#include "advise/advise.h"
#include "advise/search.h"

typedef struct {
    const char *name;
    KeySet specialized; // null: the shader as it is
    bool hoisted;       // those of the set that have --values are hoisted instead
} Trial;

typedef LIST(Trial) Trials;

// One for each shape. Its first variant is `spec`, with every candidate specialized, and the trials follow.
typedef LIST(const ExperimentResult *) TrialResults;

bool trials_measure(Bench *bench, const Question *question, const char *step, const Trials *trials,
                    TrialResults *results, Error *error);

// Of trial `index`, in the shape where it does worst.
Ratio trials_worst(const TrialResults *results, size_t index, double threshold_percent);

// The names that list no keys.
#define TRIAL_BASELINE "spec"
#define TRIAL_CONTROL "spec again"
#define TRIAL_ALL_PUSHED "push"
#define TRIAL_ORIGINAL "original"
#define TRIAL_HOISTED "hoisted"

// Whether some step of some search could have a variant of that name.
bool trial_may_be_named(const char *name);

// "only A,B", "all but C", "push"
const char *trial_name(Arena *arena, const Question *question, KeySet set);

// Of the first step that was measured.
bool trials_try_other_queue(Bench *bench, const Question *question, const char *step, const Trials *trials,
                            Error *error);
