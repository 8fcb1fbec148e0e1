// What `advise` concludes. Its sentences are the result's findings, of which the first says what to change.
#pragma once

#include "base/arena.h"
#include "model/ratio.h"
#include "model/source_change.h"

// What specializing one value is worth in one experiment's shape.
typedef struct {
    const char *key;
    const char *value; // at which it was weighed
    const char *shape; // null when there is only one
    // Time with the value read at run time, over time with it specialized:
    Ratio in_company; // while all other candidates are specialized
    Ratio alone;      // while no other candidate is

    // In company. The saving is negative when specializing costs time.
    double saved_ns, saved_low_ns, saved_high_ns;
    double registers_specialized, registers_pushed; // 0: the driver does not say
    double compile_ns;                              // of one more specialized pipeline
    double break_even;                              // dispatches; 0 when nothing is clearly saved
} Worth;

typedef struct {
    StringList specialize, push, pinned, unused; // keys
    StringList undecided;                        // keys for which the evidence favours neither form
    StringList faster_pushed;                    // those of `push` that are clearly faster so
    StringList uniform; // the weighed members of uniform buffers, which stay there where others are pushed
    LIST(Worth) worths;
    SourceChanges changes; // none when no value is to change its form
} Advice;
