// One weighing of a capture as an experiment.
#pragma once

#include "advise/program_question.h"
#include "case/case.h"
#include "model/result.h"

// `loaded` is its case, with the user's tolerance. The twins are also checked, untimed, with the other values
// that were pushed in the dispatches that the case stands for or could run.
bool weighing_experiment(Arena *arena, const Weighing *weighing, const Case *loaded, const DeviceInfo *device,
                         Experiment *experiment, Error *error);

static inline bool weighing_is_timed(const Weighing *weighing) {
    return weighing->kind != CHECK_ROUNDING && weighing->kind != CHECK_BITS;
}

// Why that variant of its result is of no use; null when it ran, gave the right output and, if need be, was
// timed. A result whose original has a fault may have no other variant.
const char *weighing_fault(Arena *arena, const Weighing *weighing, const ExperimentResult *result,
                           size_t index);
