// One weighing of a capture as an experiment.
#pragma once

#include "advise/program_question.h"
#include "case/case.h"

// `loaded` is its case. Outputs must be equal bit for bit. The twins are also checked, untimed, with the
// other values that were pushed in the dispatches that the case stands for.
bool weighing_experiment(Arena *arena, const Weighing *weighing, const Case *loaded, const DeviceInfo *device,
                         Experiment *experiment, Error *error);
