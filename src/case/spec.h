// One shape of a case with every value typed. Flags and YAML both come to this, and case/writer.h turns it
// back into files.
#pragma once

#include "case/point.h"

typedef LIST(Form) Forms;

typedef struct {
    Resources resources; // each with how it is checked
    bool robust;
    CasePoints points; // of each variant's tuned space; the first is the baseline
    Forms forms;       // that the varied keys take
} CaseSpec;

// The varied keys, each name once.
Moves case_spec_moves(Arena *arena, const CaseSpec *spec);
