#include "spirv/names.h"

#include <spirv/unified1/spirv.h>

#include "spirv/requirements.h"

typedef struct {
    uint32_t number;
    const char *name;
} Name;

#include "spirv/names.inc"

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
    return find(capabilities, COUNT_OF(capabilities), capability);
}

bool capability_has_name(uint32_t capability) {
    return find_capability(capability) != NULL;
}

const char *spirv_capability_name(Arena *arena, uint32_t capability) {
    const char *name = find_capability(capability);
    return name ? name : arena_format(arena, "a capability newer than unswitch (number %u)", capability);
}

const char *opcode_name(Arena *arena, uint32_t opcode) {
    const char *name = find(opcodes, COUNT_OF(opcodes), opcode);
    return name ? name : arena_format(arena, "opcode %u", opcode);
}

const char *stage_name(uint32_t model) {
    const char *name = find(stages, COUNT_OF(stages), model);
    return name ? name : "unknown stage";
}
