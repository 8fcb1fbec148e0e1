// The plan that `apply` hands to the layer, and the counts that the layer hands back.
#pragma once

#include "layer.h"
#include "model/shader.h"

typedef struct {
    const LayerPlanKernel *record;
    const LayerPlanMember *members;
    const uint64_t *values;
    ShaderCode code, unrolled_code; // the second may have no words
} PlannedKernel;

// Once. With no folder, or files that cannot be read, nothing is planned.
void plan_load(const char *folder);

// Counts the device, and says whether the plan has kernels for it. Only then may the rest be called.
bool plan_takes_device(LayerDeviceIds ids);

const PlannedKernel *plan_find(uint64_t kernel_hash); // null when it is not planned
uint32_t plan_most_twins(void);
uint64_t plan_value_count(void); // of all its kernels
LayerApplied *plan_counts(void);
