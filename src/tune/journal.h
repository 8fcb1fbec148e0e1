// The trials of a search. A worker tells its supervisor of each in this form, the supervisor hands them all
// to the next worker after a crash, and --log keeps them for a later run.
#pragma once

#include "base/text.h"
#include "model/tuning.h"
#include "tune/tune_space.h"

typedef enum {
    PHASE_DONE,
    PHASE_BUILDING,
    PHASE_RUNNING, // its turn has come: it is being built, checked or timed
    PHASE_SUSPECT, // it was under way when a worker crashed, and is to be tried alone
    PHASE_COUNT,
} TrialPhase;

typedef struct {
    Params values;
    TrialPhase phase;
    TrialOutcome outcome;
    const char *reason;
    LIST(double) ratios; // its time over the baseline's, in each shape; none when it failed
} JournalEntry;

typedef struct {
    const char *device, *driver;
    uint64_t shaders, inputs; // hashes
    LIST(JournalEntry) trials;
} Journal;

// An empty one, with the hashes of the case.
bool journal_start(const TuneSpace *space, Journal *journal, Error *error);

void journal_print(Text *out, const Journal *journal);

// Safe on any bytes.
bool journal_parse(Arena *arena, Bytes json, Journal *journal, Error *error);

// Fails unless its trials were made with the same shaders and inputs as those of `ours`, and are sound.
bool journal_check_case(const Journal *journal, const Journal *ours, TuneSpace *space, Error *error);

// The geometric mean of its ratios; infinite when it has none.
double journal_cost(const JournalEntry *entry);
