#include "spirv/names.h"

#include <spirv/unified1/spirv.h>

#include "spirv/requirements.h"

typedef struct {
    uint32_t number;
    const char *name;
} Name;

static const Name capabilities[] = {
#include "spirv_capability_names.inc"
};

// Those of compute shaders that the oldest supported SPIRV-Headers lack.
static const Name newer_capabilities[] = {
    {4174, "TensorsARM"},
    {4212, "Float8EXT"},
    {4213, "Float8CooperativeMatrixEXT"},
    {4473, "UntypedPointersKHR"},
    {5087, "QuadControlKHR"},
    {5116, "BFloat16TypeKHR"},
    {5117, "BFloat16DotProductKHR"},
    {5118, "BFloat16CooperativeMatrixKHR"},
    {5120, "AbortKHR"},
    {CAPABILITY_DESCRIPTOR_HEAP, "DescriptorHeapEXT"},
    {5391, "RayQueryPositionFetchKHR"},
    {5394, "CooperativeVectorNV"},
    {5404, "AtomicFloat16VectorNV"},
    {5414, "RawAccessChainsNV"},
    {5425, "LongVectorEXT"},
    {5426, "Shader64BitIndexingEXT"},
    {5430, "CooperativeMatrixReductionsNV"},
    {5431, "CooperativeMatrixConversionsNV"},
    {5432, "CooperativeMatrixPerElementOperationsNV"},
    {5433, "CooperativeMatrixTensorAddressingNV"},
    {5434, "CooperativeMatrixBlockLoadsNV"},
    {5435, "CooperativeVectorTrainingNV"},
    {5439, "TensorAddressingNV"},
    {6022, "CooperativeMatrixKHR"},
    {6024, "ReplicatedCompositesEXT"},
    {6029, "FloatControls2"},
    {6030, "FMAKHR"},
};

static const Name opcodes[] = {
#include "spirv_op_names.inc"
};

static const Name stages[] = {
    {SpvExecutionModelGLCompute, "compute"},
    {SpvExecutionModelVertex, "vertex"},
    {SpvExecutionModelTessellationControl, "tessellation control"},
    {SpvExecutionModelTessellationEvaluation, "tessellation evaluation"},
    {SpvExecutionModelGeometry, "geometry"},
    {SpvExecutionModelFragment, "fragment"},
    {SpvExecutionModelKernel, "OpenCL kernel"},
    {SpvExecutionModelTaskEXT, "task"},
    {SpvExecutionModelMeshEXT, "mesh"},
    {SpvExecutionModelRayGenerationKHR, "ray generation"},
    {SpvExecutionModelIntersectionKHR, "intersection"},
    {SpvExecutionModelAnyHitKHR, "any hit"},
    {SpvExecutionModelClosestHitKHR, "closest hit"},
    {SpvExecutionModelMissKHR, "miss"},
    {SpvExecutionModelCallableKHR, "callable"},
};

static const char *find(const Name *names, size_t count, uint32_t number) {
    for (size_t i = 0; i < count; i++) {
        if (names[i].number == number) {
            return names[i].name;
        }
    }
    return NULL;
}

static const char *find_capability(uint32_t capability) {
    const char *name = find(capabilities, COUNT_OF(capabilities), capability);
    return name ? name : find(newer_capabilities, COUNT_OF(newer_capabilities), capability);
}

bool capability_has_name(uint32_t capability) {
    return find_capability(capability) != NULL;
}

const char *spirv_capability_name(Arena *arena, uint32_t capability) {
    const char *name = find_capability(capability);
    return name ? name : arena_format(arena, "capability %u", capability);
}

const char *opcode_name(Arena *arena, uint32_t opcode) {
    const char *name = find(opcodes, COUNT_OF(opcodes), opcode);
    return name ? arena_format(arena, "Op%s", name) : arena_format(arena, "opcode %u", opcode);
}

const char *stage_name(uint32_t model) {
    const char *name = find(stages, COUNT_OF(stages), model);
    return name ? name : "unknown stage";
}
