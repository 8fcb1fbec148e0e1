// Whether a variant computes what it did in another run, by the summaries of its outputs.
#pragma once

#include "model/result.h"

typedef enum {
    OUTPUTS_UNKNOWN, // a file has no summary: it is old, the variant is not ok, or its output is unsteady
    OUTPUTS_SAME,    // bit for bit
    OUTPUTS_ROUNDED, // floats differ, by no more than the looser of the two runs' tolerances explains
    OUTPUTS_CHANGED,
} OutputChange;

// Of several outputs, a changed one decides, then an unknown one, then a rounded one. Ignored buffers do not
// count. It knows nothing of the inputs, which another seed changes. Accepts null.
OutputChange variant_output_change(const VariantResult *old, const VariantResult *new);

bool variant_has_summary(const VariantResult *variant); // of any output; accepts null
