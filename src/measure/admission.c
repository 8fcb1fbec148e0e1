// Which buffers and pipelines each variant has, and whether the device can run it.
#include "base/text.h"
#include "measure/loaded_experiment.h"

static LoadedResource *find_binding(LoadedVariant *variant, Slot slot) {
    LIST_EACH (LoadedResource, binding, &variant->bindings) {
        if (slot_equal(binding->buffer->slot, slot)) {
            return binding;
        }
    }
    return NULL;
}

static void add_bindings(LoadedExperiment *loaded, LoadedVariant *variant, const Buffers *buffers) {
    LIST_EACH (const Buffer, buffer, buffers) {
        if (!find_binding(variant, buffer->slot)) {
            LIST_ADD(&loaded->arena, &variant->bindings, (LoadedResource){.buffer = buffer});
        }
    }
}

static bool use_buffer(LoadedExperiment *loaded, LoadedVariant *variant, NeededBuffer needed,
                       Error *why_not) {
    LoadedResource *binding = find_binding(variant, needed.slot);
    if (!binding) {
        return FAIL(why_not, EXIT_BAD_INPUT, "it uses binding %u.%u, which has no buffer", needed.slot.set,
                    needed.slot.binding);
    }
    binding->used = true;
    binding->read |= needed.read;
    binding->writable |= needed.writable && !needed.uniform;
    binding->uniform |= needed.uniform;
    const DeviceLimits *limits = &gpu_info(loaded->engine->gpu)->limits;
    uint64_t limit = needed.uniform ? limits->uniform_buffer_bytes : limits->storage_buffer_bytes;
    return binding->buffer->count <= limit / scalar_size(binding->buffer->type) ||
           FAIL(why_not, EXIT_BAD_INPUT, "%s takes %s, and the device's limit for a %s buffer is %s",
                loaded_buffer_name(loaded, binding->buffer),
                text_size(&loaded->arena, buffer_size(binding->buffer)),
                needed.uniform ? "uniform" : "storage", text_size(&loaded->arena, limit));
}

static bool admit(LoadedExperiment *loaded, LoadedVariant *variant, Error *why_not) {
    for (size_t i = 0; i < variant->variant->dispatches.count; i++) {
        const Dispatch *dispatch = &variant->variant->dispatches.items[i];
        LIST_EACH (const NeededBuffer, needed, &gpu_pipeline_requirements(variant->pipelines[i])->buffers) {
            if (!use_buffer(loaded, variant, *needed, why_not)) {
                return false;
            }
        }
        if ((dispatch->indirect &&
             !use_buffer(loaded, variant, (NeededBuffer){dispatch->indirect_slot}, why_not)) ||
            !gpu_admit(loaded->engine->gpu, variant->pipelines[i], dispatch, why_not)) {
            return false;
        }
    }
    return true;
}

static bool plan_variant(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    const Variant *source = variant->variant;
    if (source->skip_reason) {
        loaded_reject(loaded, variant, STATUS_SKIPPED, "%s", source->skip_reason);
        return true;
    }
    add_bindings(loaded, variant, &source->buffers);
    add_bindings(loaded, variant, &loaded->experiment->buffers);
    variant->pipelines = ARENA_NEW(&loaded->arena, GpuPipeline *, source->dispatches.count);
    for (size_t i = 0; i < source->dispatches.count; i++) {
        variant->pipelines[i] =
            gpu_pipeline(loaded->engine->gpu, &source->dispatches.items[i], loaded->timed->robust, error);
        if (!variant->pipelines[i]) {
            return FAIL_AT(error, "variant %s: ", source->name);
        }
    }
    if (admit(loaded, variant, error)) {
        return true;
    }
    if (variant == loaded->variants.items && !loaded->timed->optional) {
        return FAIL_AT(error, "%s cannot run variant %s of %s: ", gpu_info(loaded->engine->gpu)->name,
                       source->name, loaded->experiment->id);
    }
    loaded_reject(loaded, variant, STATUS_SKIPPED, "%s", error->message);
    return true;
}

bool loaded_plan(LoadedExperiment *loaded, Error *error) {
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
        } else if (!plan_variant(loaded, variant, error)) {
            return false;
        }
    }
    return true;
}
