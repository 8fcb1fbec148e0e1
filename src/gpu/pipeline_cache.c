// The pipelines that have been asked for, so that each is built once.
#include <string.h>

#include "base/text.h"
#include "gpu/internal.h"
#include "gpu/pipeline_subgroups.h"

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
                a->asked_full_subgroups == b->asked_full_subgroups &&
                a->any_subgroup_size == b->any_subgroup_size && a->robust == b->robust;
    for (size_t i = 0; same && i < a->stages.count; i++) {
        same = same_shader(&a->stages.items[i], &b->stages.items[i]);
    }
    return same;
}

static bool has_array_lengths(const GpuPipeline *pipeline, const Dispatch *dispatch) {
    LIST_EACH (const Binding *const, array, &pipeline->unbounded) {
        if ((*array)->count != dispatch_array_length(dispatch, (*array)->slot)) {
            return false;
        }
    }
    return true;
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
    LIST_EACH (const char *, feature, &stage->features) {
        LIST_ADD(arena, &all->features, *feature);
    }
    LooseLayouts *loose = &all->loose_layouts;
    loose->scalar = loose->scalar ? loose->scalar : stage->loose_layouts.scalar;
    loose->std430_uniform =
        loose->std430_uniform ? loose->std430_uniform : stage->loose_layouts.std430_uniform;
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

static GpuPipeline *add_pipeline(Gpu *gpu, const GpuPipeline *wanted, const Dispatch *dispatch,
                                 Error *error) {
    GpuPipeline *pipeline = ARENA_NEW(&gpu->arena, GpuPipeline, 1);
    *pipeline = *wanted;
    pipeline->gpu = gpu;
    memset(&pipeline->stages, 0, sizeof pipeline->stages); // each gets a lasting copy
    LIST_EACH (const Shader, stage, &wanted->stages) {
        if (!add_stage(gpu, pipeline, *stage, error)) {
            return NULL;
        }
    }
    LIST_EACH (Binding, binding, &pipeline->needs.bindings) {
        if (binding->count == 0) {
            binding->count = dispatch_array_length(dispatch, binding->slot);
            LIST_ADD(&gpu->arena, &pipeline->unbounded, binding);
        }
    }
    subgroups_settle(gpu_info(gpu), pipeline);
    LIST_ADD(&gpu->arena, &gpu->pipelines, pipeline);
    return pipeline;
}

GpuPipeline *gpu_pipeline(Gpu *gpu, const Dispatch *dispatch, bool robust, Error *error) {
    Arena scratch = {0};
    GpuPipeline wanted = {.asked_subgroup_size = dispatch->subgroup_size,
                          .asked_full_subgroups = dispatch->full_subgroups,
                          .any_subgroup_size = dispatch->any_subgroup_size,
                          .robust = robust};
    for (size_t i = 0; i <= dispatch->callables.count; i++) {
        Shader stage = i == 0 ? dispatch->shader : dispatch->callables.items[i - 1];
        stage.code = keep_code(gpu, stage.code);
        LIST_ADD(&scratch, &wanted.stages, stage);
    }
    GpuPipeline *found = NULL;
    LIST_EACH (GpuPipeline *, known, &gpu->pipelines) {
        found = same_pipeline(*known, &wanted) && has_array_lengths(*known, dispatch) ? *known : found;
    }
    found = found ? found : add_pipeline(gpu, &wanted, dispatch, error);
    arena_free(&scratch);
    return found;
}

const ShaderRequirements *gpu_pipeline_requirements(const GpuPipeline *pipeline) {
    return &pipeline->needs;
}

PipelineFacts *gpu_pipeline_facts(GpuPipeline *pipeline) {
    return &pipeline->facts;
}
