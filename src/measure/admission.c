#include "measure/admission.h"

#include <inttypes.h>

#include "base/text.h"

static void add_resources(LoadedExperiment *loaded, LoadedVariant *variant, const Resources *resources) {
    LIST_EACH (const Resource, resource, resources) {
        if (!loaded_resource(variant, resource->id)) {
            LIST_ADD(&loaded->arena, &variant->resources, (LoadedResource){resource});
        }
    }
}

static LoadedResource *use(LoadedExperiment *loaded, LoadedVariant *variant, ResourceId id, Error *why_not) {
    LoadedResource *held = loaded_resource(variant, id);
    if (held) {
        held->used = true;
    } else {
        error_set(why_not, EXIT_BAD_INPUT, "it uses %s, which has no buffer",
                  resource_describe(&loaded->arena, &(Resource){id}));
    }
    return held;
}

static bool range_fits(LoadedExperiment *loaded, Bind bind, const Resource *resource, bool uniform,
                       Error *why_not) {
    Arena *arena = &loaded->arena;
    const DeviceLimits *limits = &gpu_info(loaded->engine->gpu)->limits;
    uint64_t limit = uniform ? limits->uniform_buffer_bytes : limits->storage_buffer_bytes;
    uint64_t alignment = MAX_OF(uniform ? limits->uniform_alignment : limits->storage_alignment, 1);
    uint64_t size = resource_size(resource);
    if (bind.offset >= size || bind.range > size - bind.offset) {
        return FAIL(why_not, EXIT_BAD_INPUT, "it binds bytes past the end of %s, which has %" PRIu64,
                    resource_describe(arena, resource), size);
    }
    if (bind.offset % alignment) {
        return FAIL(why_not, EXIT_BAD_INPUT,
                    "it binds %s from byte %" PRIu64 ", and the device needs a multiple of %" PRIu64,
                    resource_describe(arena, resource), bind.offset, alignment);
    }
    return bind_size(bind, resource) <= limit ||
           FAIL(why_not, EXIT_BAD_INPUT, "%s takes %s, and the device's limit for a %s buffer is %s",
                resource_describe(arena, resource), text_size(arena, bind_size(bind, resource)),
                uniform ? "uniform" : "storage", text_size(arena, limit));
}

// A declaration says nothing of the bytes outside its range.
static void note_layout(LoadedResource *held, Bind bind, const Binding *binding) {
    bool is_whole = bind_size(bind, held->resource) == resource_size(held->resource);
    BufferLayout layout = is_whole ? binding->layout : (BufferLayout){0};
    held->declared = held->written ? buffer_layout_choose(&held->declared, &layout) : layout;
    held->written = true;
}

static bool use_resources(LoadedExperiment *loaded, LoadedVariant *variant, size_t index, Error *why_not) {
    const Pass *pass = &variant->variant->passes.items[index];
    if (pass->kind == PASS_CLEAR) {
        LoadedResource *held = use(loaded, variant, pass->cleared, why_not);
        if (held) {
            held->writable = held->cleared = true;
        }
        return held != NULL;
    }
    LIST_EACH (const Binding, binding, &gpu_pipeline_requirements(variant->pipelines[index])->bindings) {
        Bind bind = dispatch_bind(&pass->dispatch, binding->slot);
        LoadedResource *held = use(loaded, variant, bind.resource, why_not);
        if (!held || !range_fits(loaded, bind, held->resource, binding_is_uniform(binding), why_not)) {
            return false;
        }
        if (binding->written) {
            note_layout(held, bind, binding);
        }
        held->read |= binding->may_read;
        held->writable |= binding->writable;
        held->uniform |= binding_is_uniform(binding);
    }
    return !pass->dispatch.indirect || use(loaded, variant, pass->dispatch.grid, why_not);
}

static bool admit(LoadedExperiment *loaded, LoadedVariant *variant, Stage last, Error *why_not) {
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        const Dispatch *dispatch = &variant->variant->passes.items[i].dispatch;
        if ((last > STAGE_COMPILE && !use_resources(loaded, variant, i, why_not)) ||
            (variant->pipelines[i] &&
             !gpu_admit(loaded->engine->gpu, variant->pipelines[i], dispatch, why_not))) {
            return false;
        }
    }
    return true;
}

static bool plan_variant(LoadedExperiment *loaded, LoadedVariant *variant, Stage last, Error *error) {
    const Variant *source = variant->variant;
    if (source->skip_reason) {
        loaded_reject(loaded, variant, STATUS_SKIPPED, "%s", source->skip_reason);
        return true;
    }
    add_resources(loaded, variant, &source->resources);
    add_resources(loaded, variant, &loaded->experiment->resources);
    variant->pipelines = ARENA_NEW(&loaded->arena, GpuPipeline *, source->passes.count);
    for (size_t i = 0; i < source->passes.count; i++) {
        if (source->passes.items[i].kind != PASS_DISPATCH) {
            continue;
        }
        variant->pipelines[i] = gpu_pipeline(loaded->engine->gpu, &source->passes.items[i].dispatch,
                                             loaded->timed->robust, error);
        if (variant->pipelines[i]) {
            continue;
        }
        if (variant == loaded->variants.items || error->status != EXIT_BAD_INPUT) {
            return FAIL_AT(error, "variant %s: ", source->name);
        }
        loaded_reject(loaded, variant, STATUS_SKIPPED, "%s", error->message);
        return true;
    }
    if (admit(loaded, variant, last, error)) {
        return true;
    }
    if (variant == loaded->variants.items && !loaded->timed->optional) {
        return FAIL_AT(error, "%s cannot run variant %s of %s: ", gpu_info(loaded->engine->gpu)->name,
                       source->name, loaded->experiment->id);
    }
    loaded_reject(loaded, variant, STATUS_SKIPPED, "%s", error->message);
    return true;
}

bool admit_variants(LoadedExperiment *loaded, Stage last, Error *error) {
    if (loaded->experiment->variants.count != loaded->result->variants.count ||
        loaded->result->variants.count == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "%s has no variants, or others than its probe", loaded->timed->id);
    }
    for (size_t i = 0; i < loaded->experiment->variants.count; i++) {
        LIST_ADD(&loaded->arena, &loaded->variants,
                 (LoadedVariant){.variant = &loaded->experiment->variants.items[i],
                                 .result = &loaded->result->variants.items[i]});
    }
    const VariantResult *baseline = loaded->result->variants.items;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (variant->result->status != STATUS_OK) {
            continue;
        }
        if (baseline->status == STATUS_SKIPPED) {
            loaded_reject(loaded, variant, STATUS_SKIPPED, "%s", baseline->reason);
        } else if (!plan_variant(loaded, variant, last, error)) {
            return false;
        }
    }
    return true;
}
