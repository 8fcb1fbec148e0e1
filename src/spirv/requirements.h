// What a shader asks of a device and of its host, once its constants have their values.
#pragma once

#include "model/shader.h"
#include "spirv/binding.h"
#include "spirv/matrices.h"

// An execution mode that asks for a way of treating floats of one width.
typedef struct {
    uint32_t mode; // SpvExecutionModeDenormPreserve to SpvExecutionModeRoundingModeRTZ
    uint32_t bits;
} FloatControl;

// For each layout that a device may lack, a member that has it, as "the member position"; null for none.
typedef struct {
    const char *std430_uniform; // takes uniformBufferStandardLayout or scalarBlockLayout
    const char *scalar;         // takes scalarBlockLayout
    const char *scalar_shared;  // takes workgroupMemoryExplicitLayoutScalarBlockLayout
} LooseLayouts;

typedef struct {
    const char *entry;
    bool is_compute;
    uint32_t spirv_version;      // as in the module's header: 0x00010300
    LIST(uint32_t) capabilities; // SpvCapability, as declared
    StringList extensions;       // as declared
    StringList features;         // that its instructions take, by Vulkan's names
    LooseLayouts loose_layouts;
    Bindings bindings;          // those that the entry point uses, one for each slot
    uint32_t push_bytes;        // up to the end of its push block; 0 when it uses none
    uint32_t workgroup_size[3]; // of a compute shader
    uint64_t shared_bytes;      // of its workgroup variables, with their padding
    bool uses_local_size_id;    // which needs the feature maintenance4
    bool initializes_shared;    // which needs the feature shaderZeroInitializeWorkgroupMemory
    LIST(FloatControl) float_controls;
    Matrices matrices;
} ShaderRequirements;

static inline uint64_t workgroup_threads(const ShaderRequirements *needs) {
    return (uint64_t)needs->workgroup_size[0] * needs->workgroup_size[1] * needs->workgroup_size[2];
}

// Reads compute, ray-generation and callable shaders. Safe on any bytes.
bool spirv_requirements(Arena *arena, const Shader *shader, ShaderRequirements *needs, Error *error);

// "Float64"; for one that is newer than this program, words that say so.
const char *spirv_capability_name(Arena *arena, uint32_t capability);
