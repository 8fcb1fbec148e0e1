// Which Vulkan feature or extension each SPIR-V capability and extension takes. scripts/tables makes the rows
// from vk.xml and scripts/feature_rules.py. They hold numbers, so they need no header that has the extension.
#pragma once

#include <spirv/unified1/spirv.h>
#include <volk.h>

#include "base/arena.h"

// A need is a SpvCapability, or one of these.
enum {
    NEED_STATISTICS = 0x7fff0000,
    NEED_SUBGROUP_SIZE,
    NEED_ROBUSTNESS,
    NEED_ROBUST_MATRICES,
    NEED_FLEXIBLE_MATRICES,
    NEED_WORKGROUP_MATRICES,
    NEED_ANY_BLOCK_LAYOUT,
    NEED_LOCAL_SIZE_ID,
    NEED_INITIALIZED_SHARED,
    NEED_BY_NAME,         // no capability announces it, so it is asked for by its name
    NEED_SPIRV_EXTENSION, // the row names it
};

typedef enum {
    FEATURE_ONE_OF, // enabled where it is offered, and the device must offer one such row of the need
    FEATURE_REQUIRED,
    FEATURE_OPTIONAL, // enabled where it is offered
} FeatureChoice;

// One thing to enable. A need may have several rows, or one that enables nothing.
typedef struct {
    uint32_t need;
    FeatureChoice choice;
    const char *spirv_extension;
    const char *name;      // of the feature, for messages
    const char *extension; // that brings it before version `core`
    uint32_t core;         // 0: never
    VkStructureType type;  // of the structure that holds its flag; 0: there is no flag
    size_t offset;         // of the flag
    size_t offset_in_1_2;  // of the same flag in VkPhysicalDeviceVulkan12Features; 0: it is not there
    VkSubgroupFeatureFlags subgroup_operation;
} Feature;

// All that an extension takes, directly or through others.
typedef struct {
    const char *extension, *other;
    uint32_t core; // the version from which it does without; 0: never
} ExtensionDependency;

// A module that declares the one has declared the other.
typedef struct {
    uint32_t capability, other;
} ImpliedCapability;

enum { MAX_FEATURES = 512 };

extern const Feature feature_table[];
extern const ExtensionDependency extension_dependencies[];
extern const ImpliedCapability implied_capabilities[];
extern const size_t feature_count, extension_dependency_count, implied_capability_count;
