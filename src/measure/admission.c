#include "measure/admission.h"

#include "measure/resource_uses.h"

static void add_resources(LoadedExperiment *loaded, LoadedVariant *variant, const Resources *resources) {
    LIST_EACH (const Resource, resource, resources) {
        if (!loaded_resource(variant, resource->id)) {
            LIST_ADD(&loaded->arena, &variant->resources, (LoadedResource){resource});
        }
    }
}

static bool admit(LoadedExperiment *loaded, LoadedVariant *variant, Stage last, Error *why_not) {
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        const Dispatch *dispatch = &variant->variant->passes.items[i].dispatch;
        if (variant->pipelines[i] &&
            !gpu_admit(loaded->engine->gpu, variant->pipelines[i], dispatch, why_not)) {
            return false;
        }
    }
    return last == STAGE_COMPILE || admit_resource_uses(loaded, variant, why_not);
}

bool admit_variant(LoadedExperiment *loaded, LoadedVariant *variant, Stage last, Error *error) {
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
        } else if (!admit_variant(loaded, variant, last, error)) {
            return false;
        }
    }
    return true;
}
