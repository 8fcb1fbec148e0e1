// What a pipeline asks of the driver about its subgroups, and whether Vulkan allows that.
#pragma once

#include "gpu/internal.h"

// Sets `subgroup_size` and `full_subgroups` from what was asked for and what the module needs.
void subgroups_settle(const DeviceInfo *info, GpuPipeline *pipeline);

// Adds the features that this takes.
bool subgroups_admit(FeatureSet *features, const Physical *physical, const GpuPipeline *pipeline,
                     Error *why_not);

VkPipelineShaderStageCreateFlags subgroups_stage_flags(const GpuPipeline *pipeline);
