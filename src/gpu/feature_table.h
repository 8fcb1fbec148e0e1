// Which Vulkan feature or extension each SPIR-V capability and extension takes (Vulkan specification,
// appendix "Vulkan Environment for SPIR-V").
#pragma once

#include <spirv/unified1/spirv.h>
#include <volk.h>

#include "base/arena.h"

// A need is a SpvCapability, or one of these.
enum {
    NEED_COOPERATIVE_MATRIX = 6022, // a capability that older SPIRV-Headers lack

    NEED_STATISTICS = 0x7fff0000,
    NEED_SUBGROUP_SIZE,
    NEED_ROBUSTNESS,
    NEED_ANY_BLOCK_LAYOUT,
    NEED_LOCAL_SIZE_ID,
    NEED_INITIALIZED_SHARED,
    NEED_BY_NAME,         // no capability announces it, so only ShaderRequirements.features asks for it
    NEED_SPIRV_EXTENSION, // the row names it
};

// One thing to enable. A need may have several rows, or one that enables nothing.
typedef struct {
    uint32_t need;
    const char *spirv_extension;
    const char *name;       // of the feature, for messages
    const char *extension;  // that brings it before version `core`
    const char *depends_on; // another extension, which that one takes
    uint32_t core;          // 0: never
    VkStructureType type;   // of the structure that holds its flag; 0: there is no flag
    size_t offset;          // of the flag
    size_t offset_in_1_2;   // of the same flag in VkPhysicalDeviceVulkan12Features; 0: it is not there
    VkSubgroupFeatureFlags subgroup_operation;
    bool optional;    // enabled where it is offered: only some modules with this need use it
    bool alternative; // likewise, but the device must offer one of the need's alternatives
} Feature;

enum { MAX_FEATURES = 160 };

extern const Feature feature_table[];
extern const size_t feature_count;

// The Vulkan extension behind a need that newer Vulkan headers would put in the table; else null.
const char *feature_of_newer_headers(uint32_t need, const char *spirv_extension);
