// From what modules need to what the logical device enables.
#pragma once

#include "gpu/feature_table.h"
#include "gpu/physical.h"
#include "spirv/requirements.h"

typedef struct {
    bool has[MAX_FEATURES]; // by row of feature_table
} FeatureSet;

bool features_offered(const Physical *physical, uint32_t need);
bool features_offered_by_name(const Physical *physical, const char *name);

// These add to the set, or name what the device or this build lacks. A `need` must be in the table.
bool features_add(FeatureSet *set, const Physical *physical, uint32_t need, Error *why_not);
bool features_add_by_name(FeatureSet *set, const Physical *physical, const char *name, Error *why_not);
bool features_add_for_shader(FeatureSet *set, const Physical *physical, const ShaderRequirements *needs,
                             Error *why_not);

bool features_contain(const FeatureSet *set, const FeatureSet *part);

// Gives `info` the set's chain of feature structures and its extensions, both in the arena.
void features_enable(Arena *arena, const FeatureSet *set, const Physical *physical, VkDeviceCreateInfo *info);
