// The cells that several tables share, and the legends that explain them.
#pragma once

#include "model/format.h"
#include "render/document.h"

#define BREAK_EVEN_LEGEND "Break-even: dispatches until the faster of the pair has saved its compile time."
#define OCCUPANCY_LEGEND "Occupancy: how many threads fit on the chip at once, against a trivial shader."
#define SPILLS_LEGEND                                                                                   \
    "Spills: values moved from registers to memory; scratch means that none is counted, but memory is " \
    "used, as for an indexed array."

Tone verdict_tone(Verdict verdict);
Cell status_cell(Status status);

// `cell`, with a remark when the variant is ok only for want of anything to compare it with.
Cell with_missing_reference(Arena *arena, Cell cell, const VariantResult *variant);

// Whether its ratio, which comes from pairs of samples, is far from its time over the baseline's.
bool ratio_is_noisy(const ExperimentResult *experiment, const VariantResult *variant);

// `ratio`, which is the variant's in words, with NOISY_MARK where that applies.
Cell marked_ratio_cell(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant,
                       const char *ratio);
#define NOISY_MARK "‡"
#define NOISY_LEGEND                                                                                \
    NOISY_MARK                                                                                      \
    " marks a noisy ratio: it comes from samples taken in pairs, and dividing the two times gives " \
    "one that is over 5%% away."

// The median, with NEAR_FLOOR_MARK where that applies; the status where it is wrong or skipped.
Cell time_cell(Arena *arena, const VariantResult *variant);
#define NEAR_FLOOR_MARK "†"
#define NEAR_FLOOR_LEGEND NEAR_FLOOR_MARK " marks a time within ten times the floor."
