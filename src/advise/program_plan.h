// From the advice on a capture to its plan, the twins' modules, and the same change in the source.
#pragma once

#include "advise/program_advice.h"
#include "model/source_change.h"

typedef struct {
    const char *file;
    ShaderCode code;
} TwinModule;

typedef struct {
    Plan plan;
    LIST(TwinModule) modules;
    SourceChanges changes; // one for each of the plan's kernels, which are the advice's first
} AdvisedPlan;

bool advised_plan_make(Arena *arena, const ProgramAdvice *advice, LayerDeviceIds ids, AdvisedPlan *advised,
                       Error *error);

// Into the capture's folder. An earlier plan stays whole until this one has taken its place.
bool advised_plan_write(const char *folder, const AdvisedPlan *advised, Error *error);
