// The pipelines that have been asked for, so that each is built once.
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"

static bool same_code(ShaderCode a, ShaderCode b) {
    return a.count == b.count && memcmp(a.words, b.words, a.count * sizeof *a.words) == 0;
}

// One lasting copy of each module, so that modules then compare by address.
static ShaderCode keep_code(Gpu *gpu, ShaderCode code) {
    LIST_EACH (const ShaderCode, kept, &gpu->modules) {
        if (same_code(*kept, code)) {
            return *kept;
        }
    }
    ShaderCode copy = {arena_copy(&gpu->arena, code.words, code.count * sizeof *code.words), code.count};
    LIST_ADD(&gpu->arena, &gpu->modules, copy);
    return copy;
}

static bool has_value(const SpecValues *values, const SpecValue *wanted) {
    LIST_EACH (const SpecValue, value, values) {
        if (value->id == wanted->id) {
            return value->value.bits == wanted->value.bits;
        }
    }
    return false;
}

static bool same_shader(const Shader *a, const Shader *b) {
    bool same =
        a->code.words == b->code.words && text_equal(a->entry, b->entry) && a->spec.count == b->spec.count;
    for (size_t i = 0; same && i < a->spec.count; i++) {
        same = has_value(&b->spec, &a->spec.items[i]);
    }
    return same;
}

static bool same_pipeline(const GpuPipeline *a, const GpuPipeline *b) {
    bool same = a->stages.count == b->stages.count && a->asked_subgroup_size == b->asked_subgroup_size &&
                a->robust == b->robust;
    for (size_t i = 0; same && i < a->stages.count; i++) {
        same = same_shader(&a->stages.items[i], &b->stages.items[i]);
    }
    return same;
}

static void merge_needs(Arena *arena, ShaderRequirements *all, const ShaderRequirements *stage) {
    all->spirv_version = MAX_OF(all->spirv_version, stage->spirv_version);
    all->push_bytes = MAX_OF(all->push_bytes, stage->push_bytes);
    LIST_EACH (const uint32_t, capability, &stage->capabilities) {
        LIST_ADD(arena, &all->capabilities, *capability);
    }
    LIST_EACH (const char *, extension, &stage->extensions) {
        LIST_ADD(arena, &all->extensions, *extension);
    }
    LIST_EACH (const Binding, buffer, &stage->bindings) {
        bool known = false;
        LIST_EACH (Binding, earlier, &all->bindings) {
            if (slot_equal(earlier->slot, buffer->slot)) {
                earlier->writable |= buffer->writable;
                earlier->may_read |= buffer->may_read;
                known = true;
            }
        }
        if (!known) {
            LIST_ADD(arena, &all->bindings, *buffer);
        }
    }
}

static bool add_stage(Gpu *gpu, GpuPipeline *pipeline, Shader shader, Error *error) {
    ShaderRequirements needs;
    if (!spirv_requirements(&gpu->arena, &shader, &needs, error)) {
        return false;
    }
    if (pipeline->stages.count == 0) {
        pipeline->needs = needs;
    } else {
        merge_needs(&gpu->arena, &pipeline->needs, &needs);
    }
    LIST_ADD(&gpu->arena, &pipeline->entries, needs.entry);
    shader.entry = arena_string(&gpu->arena, shader.entry);
    shader.spec.items = arena_copy(&gpu->arena, shader.spec.items, shader.spec.count * sizeof(SpecValue));
    LIST_ADD(&gpu->arena, &pipeline->stages, shader);
    return true;
}

static bool uses_cooperative_matrices(const ShaderRequirements *needs) {
    LIST_EACH (const uint32_t, capability, &needs->capabilities) {
        if (*capability == NEED_COOPERATIVE_MATRIX) {
            return true;
        }
    }
    return false;
}

// From SPIR-V 1.6 a driver may pick a subgroup size for each pipeline, which would make variants differ in
// more than the user changed. So the usual size is required of it.
static void settle_subgroups(const DeviceInfo *info, GpuPipeline *pipeline) {
    const ShaderRequirements *needs = &pipeline->needs;
    uint32_t size = pipeline->asked_subgroup_size ? pipeline->asked_subgroup_size : info->subgroup_size;
    if (!info->has_subgroup_size_control || !needs->is_compute) {
        pipeline->subgroup_size = size == info->subgroup_size ? 0 : size;
        return;
    }
    // VUID-RuntimeSpirv-OpTypeCooperativeMatrixKHR-10770
    pipeline->full_subgroups = uses_cooperative_matrices(needs) && needs->workgroup_size[0] % size == 0;
    bool may_vary = needs->spirv_version >= 0x00010600 && info->min_subgroup_size != info->max_subgroup_size;
    pipeline->subgroup_size =
        pipeline->asked_subgroup_size || may_vary || pipeline->full_subgroups ? size : 0;
}

static GpuPipeline *add_pipeline(Gpu *gpu, const GpuPipeline *wanted, Error *error) {
    GpuPipeline *pipeline = ARENA_NEW(&gpu->arena, GpuPipeline, 1);
    pipeline->asked_subgroup_size = wanted->asked_subgroup_size;
    pipeline->robust = wanted->robust;
    LIST_EACH (const Shader, stage, &wanted->stages) {
        if (!add_stage(gpu, pipeline, *stage, error)) {
            return NULL;
        }
    }
    settle_subgroups(gpu_info(gpu), pipeline);
    LIST_ADD(&gpu->arena, &gpu->pipelines, pipeline);
    return pipeline;
}

GpuPipeline *gpu_pipeline(Gpu *gpu, const Dispatch *dispatch, bool robust, Error *error) {
    Arena scratch = {0};
    GpuPipeline wanted = {.asked_subgroup_size = dispatch->subgroup_size, .robust = robust};
    for (size_t i = 0; i <= dispatch->callables.count; i++) {
        Shader stage = i == 0 ? dispatch->shader : dispatch->callables.items[i - 1];
        stage.code = keep_code(gpu, stage.code);
        LIST_ADD(&scratch, &wanted.stages, stage);
    }
    GpuPipeline *found = NULL;
    LIST_EACH (GpuPipeline *, known, &gpu->pipelines) {
        found = same_pipeline(*known, &wanted) ? *known : found;
    }
    found = found ? found : add_pipeline(gpu, &wanted, error);
    arena_free(&scratch);
    return found;
}

const ShaderRequirements *gpu_pipeline_requirements(const GpuPipeline *pipeline) {
    return &pipeline->needs;
}

PipelineFacts *gpu_pipeline_facts(GpuPipeline *pipeline) {
    return &pipeline->facts;
}
