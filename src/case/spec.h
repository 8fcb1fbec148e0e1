// One shape of a case with every value typed. Flags and YAML both come to this, and case/writer.h turns it
// back into files.
#pragma once

#include "case/pass.h"

typedef LIST(Form) Forms;

typedef struct {
    Resources resources; // each with how it is checked
    bool robust;
    CasePasses passes; // one for each shader and point of its tuned space; the first is the baseline
    Forms forms;       // that the varied keys take
} CaseSpec;
