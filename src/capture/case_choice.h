// Which snapshots become cases.
#pragma once

#include "capture/recording.h"

enum { MOST_CHOSEN_CASES = 100 }; // beyond one for each kernel that is asked for
#define CHOSEN_SHARE 0.99
#define LEAST_KERNEL_SHARE 0.001

typedef struct {
    size_t top;       // only so many kernels; 0: all
    const char *only; // only the kernels that this glob matches; null: all
    void *context;
    // Writes the shape's case at `file`, which is from the capture's folder.
    bool (*write)(void *context, const RecordedShape *shape, const char *file, Error *why_not);
} CaseChoice;

// Takes a ranked recording. Saves shapes, those that stand for the most time first, until what is left is
// under a hundredth of the time of the kernels in question. One stands for those that differ from it in their
// pushed bytes alone, or in their sizes alone, and take about as long. A kernel with a thousandth of that
// time still gets one case, and each that `top` or `only` names gets one in any event. Returns the saved
// shapes, in that order.
RecordedShapes cases_choose(Recording *recording, const CaseChoice *choice);

bool case_choice_takes(const CaseChoice *choice, const RecordedKernel *kernel); // by `only`
