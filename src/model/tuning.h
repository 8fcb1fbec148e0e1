// What `tune` found in one shape.
#pragma once

#include "model/params.h"

typedef enum {
    TRIAL_TIMED,
    TRIAL_DROPPED, // clearly slow, so timed only briefly
    TRIAL_WRONG,
    TRIAL_SKIPPED, // it cannot be built, or passes a limit
    TRIAL_CRASHED, // or hung, or lost the device
    TRIAL_OUTCOMES,
} TrialOutcome;

// One point of the search.
typedef struct {
    Params values;
    TrialOutcome outcome;
    const char *reason; // why it has no time
    double ratio;       // its time over the baseline's; 0 when it has none
} TunedPoint;

typedef struct {
    Params best;
    Params present;                    // the baseline's, which need not be a point of the space
    Params best_overall;               // the best single choice for all shapes; empty when there is one shape
    const char *paste, *paste_overall; // those two as lines of a case, or as flags; may be null
    bool is_confirmed; // else the run ended early, and `best` has only the search's own samples
    uint64_t tried;
    double space; // how many points meet the conditions
    bool space_is_estimate;
    double combinations;     // before the conditions
    LIST(TunedPoint) points; // in the order in which they were tried
} Tuning;

static inline const char *trial_outcome_name(int outcome) {
    return (const char *[]){"timed", "dropped", "wrong", "skipped", "crashed"}[outcome];
}
