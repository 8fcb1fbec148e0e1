// Which buffers and pipelines each variant has, and whether the device can run it.
#include "base/text.h"
#include "measure/loaded_experiment.h"

static RigBinding *find_binding(RigVariant *variant, Slot slot) {
    LIST_EACH (RigBinding, binding, &variant->bindings) {
        if (slot_equal(binding->buffer->slot, slot)) {
            return binding;
        }
    }
    return NULL;
}

static void add_bindings(Rig *rig, RigVariant *variant, const Buffers *buffers) {
    LIST_EACH (const Buffer, buffer, buffers) {
        if (!find_binding(variant, buffer->slot)) {
            LIST_ADD(&rig->arena, &variant->bindings, (RigBinding){.buffer = buffer});
        }
    }
}

static bool use_buffer(Rig *rig, RigVariant *variant, NeededBuffer needed, Error *why_not) {
    RigBinding *binding = find_binding(variant, needed.slot);
    if (!binding) {
        return FAIL(why_not, EXIT_BAD_INPUT, "it uses binding %u.%u, which has no buffer", needed.slot.set,
                    needed.slot.binding);
    }
    binding->used = true;
    binding->read |= needed.read;
    binding->writable |= needed.writable && !needed.uniform;
    binding->uniform |= needed.uniform;
    const DeviceLimits *limits = &gpu_info(rig->engine->gpu)->limits;
    uint64_t limit = needed.uniform ? limits->uniform_buffer_bytes : limits->storage_buffer_bytes;
    return binding->buffer->count <= limit / scalar_size(binding->buffer->type) ||
           FAIL(why_not, EXIT_BAD_INPUT, "%s takes %s, and the device's limit for a %s buffer is %s",
                rig_buffer_name(rig, binding->buffer), text_size(&rig->arena, buffer_size(binding->buffer)),
                needed.uniform ? "uniform" : "storage", text_size(&rig->arena, limit));
}

static bool admit(Rig *rig, RigVariant *variant, Error *why_not) {
    for (size_t i = 0; i < variant->variant->dispatches.count; i++) {
        const Dispatch *dispatch = &variant->variant->dispatches.items[i];
        LIST_EACH (const NeededBuffer, needed, &gpu_pipeline_needs(variant->pipelines[i])->buffers) {
            if (!use_buffer(rig, variant, *needed, why_not)) {
                return false;
            }
        }
        if ((dispatch->indirect &&
             !use_buffer(rig, variant, (NeededBuffer){dispatch->indirect_slot}, why_not)) ||
            !gpu_admit(rig->engine->gpu, variant->pipelines[i], dispatch, why_not)) {
            return false;
        }
    }
    return true;
}

static bool plan_variant(Rig *rig, RigVariant *variant, Error *error) {
    const Variant *source = variant->variant;
    if (source->skip_reason) {
        rig_reject(rig, variant, STATUS_SKIPPED, "%s", source->skip_reason);
        return true;
    }
    add_bindings(rig, variant, &source->buffers);
    add_bindings(rig, variant, &rig->experiment->buffers);
    variant->pipelines = ARENA_NEW(&rig->arena, GpuPipeline *, source->dispatches.count);
    for (size_t i = 0; i < source->dispatches.count; i++) {
        variant->pipelines[i] =
            gpu_pipeline(rig->engine->gpu, &source->dispatches.items[i], rig->timed->robust, error);
        if (!variant->pipelines[i]) {
            return FAIL_AT(error, "variant %s: ", source->name);
        }
    }
    if (admit(rig, variant, error)) {
        return true;
    }
    if (variant == rig->variants.items && !rig->timed->optional) {
        return FAIL_AT(error, "%s cannot run variant %s of %s: ", gpu_info(rig->engine->gpu)->name,
                       source->name, rig->experiment->id);
    }
    rig_reject(rig, variant, STATUS_SKIPPED, "%s", error->message);
    return true;
}

bool rig_plan(Rig *rig, Error *error) {
    if (rig->experiment->variants.count != rig->result->variants.count || rig->result->variants.count == 0) {
        return FAIL(error, EXIT_BAD_INPUT, "%s has no variants, or others than its probe", rig->timed->id);
    }
    for (size_t i = 0; i < rig->experiment->variants.count; i++) {
        LIST_ADD(&rig->arena, &rig->variants,
                 (RigVariant){.variant = &rig->experiment->variants.items[i],
                              .result = &rig->result->variants.items[i]});
    }
    const VariantResult *baseline = rig->result->variants.items;
    LIST_EACH (RigVariant, variant, &rig->variants) {
        if (variant->result->status != STATUS_OK) {
            continue;
        }
        if (baseline->status == STATUS_SKIPPED) {
            rig_reject(rig, variant, STATUS_SKIPPED, "%s", baseline->reason);
        } else if (!plan_variant(rig, variant, error)) {
            return false;
        }
    }
    return true;
}
