#include "measure/loaded_experiment.h"

#include "data/texels.h"
#include "measure/loaded_work.h"

void loaded_announce(LoadedExperiment *loaded, const char *doing, const LoadedVariant *variant) {
    Engine *engine = loaded->engine;
    engine->activity = variant ? arena_format(engine->results, "%s variant %s of %s", doing,
                                              variant->variant->name, loaded->timed->id)
                               : arena_format(engine->results, "%s %s", doing, loaded->timed->id);
    if (engine->observer->on_activity) {
        engine->observer->on_activity(engine->observer->context, engine->activity);
    }
}

void loaded_reject(LoadedExperiment *loaded, LoadedVariant *variant, Status status, const char *reason, ...) {
    va_list arguments;
    va_start(arguments, reason);
    variant->result->status = status;
    variant->result->reason = arena_vformat(loaded->engine->results, reason, arguments);
    va_end(arguments);
}

void loaded_warn(LoadedExperiment *loaded, const char *warning, ...) {
    va_list arguments;
    va_start(arguments, warning);
    LIST_ADD(loaded->engine->results, &loaded->result->warnings,
             arena_vformat(loaded->engine->results, warning, arguments));
    va_end(arguments);
}

LoadedResource *loaded_resource(const LoadedVariant *variant, ResourceId id) {
    LIST_EACH (LoadedResource, held, &variant->resources) {
        if (resource_id_equal(held->resource->id, id)) {
            return held;
        }
    }
    return NULL;
}

void loaded_list_pipelines(const LoadedExperiment *loaded, Arena *arena, PipelineNeeds *needs) {
    GpuMode mode = engine_mode(loaded->engine, loaded->timed);
    LIST_EACH (const LoadedVariant, variant, &loaded->variants) {
        for (size_t i = 0; loaded_takes_part(variant) && i < variant->variant->passes.count; i++) {
            if (variant->pipelines[i]) {
                LIST_ADD(arena, needs, (PipelineNeed){variant->pipelines[i], mode});
            }
        }
    }
}

void loaded_request(LoadedExperiment *loaded) {
    PipelineNeeds needs = {0};
    loaded_list_pipelines(loaded, &loaded->arena, &needs);
    LIST_EACH (const PipelineNeed, need, &needs) {
        gpu_pipeline_request(loaded->engine->gpu, need->pipeline);
    }
}

static bool compile_variant(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    loaded_announce(loaded, "building", variant);
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        if (variant->pipelines[i] && !gpu_pipeline_build(loaded->engine->gpu, variant->pipelines[i], error)) {
            return false;
        }
    }
    variant->is_compiled = true;
    return true;
}

bool loaded_compile(LoadedExperiment *loaded, Error *error) {
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (loaded_takes_part(variant) && !compile_variant(loaded, variant, error)) {
            return false;
        }
    }
    return true;
}

static GpuUses uses_of_all(const LoadedExperiment *loaded, const Resource *resource) {
    GpuUses uses = 0;
    LIST_EACH (const LoadedVariant, variant, &loaded->variants) {
        const LoadedResource *held = loaded_resource(variant, resource->id);
        if (held && loaded_takes_part(variant) && storage_can_serve(resource, held->resource)) {
            uses |= held->uses;
        }
    }
    return uses;
}

// Addresses may lead to a variant's own buffers, so a buffer that holds any is never shared.
static Storage *storage_for(LoadedExperiment *loaded, const Resource *resource, Error *error) {
    LIST_EACH (Storage *, storage, &loaded->storages) {
        if (storage_can_serve((*storage)->resource, resource) && !resource->addresses.count) {
            return *storage;
        }
    }
    Storage *storage = ARENA_NEW(&loaded->arena, Storage, 1);
    *storage = (Storage){.resource = resource, .seed = loaded->engine->settings->seed};
    LIST_ADD(&loaded->arena, &loaded->storages, storage);
    return storage_open(loaded->engine->gpu, storage, uses_of_all(loaded, resource), error) ? storage : NULL;
}

// Null when the baseline cannot write it.
static const LoadedResource *written_by_baseline(const LoadedExperiment *loaded, const Resource *resource) {
    LIST_EACH (const LoadedResource, held, &loaded->variants.items[0].resources) {
        if (held->resource == resource && held->writable) {
            return held;
        }
    }
    return NULL;
}

// What a fill put into the baseline's padding may be data to a variant that declares the buffer otherwise.
static bool has_rival_variant(const LoadedExperiment *loaded, const LoadedResource *declarer) {
    LIST_EACH (const LoadedVariant, variant, &loaded->variants) {
        const LoadedResource *held = loaded_resource(variant, declarer->resource->id);
        if (held && held->written && !resource_is_output(held->resource) &&
            !buffer_layouts_match(&held->declared, &declarer->declared)) {
            return true;
        }
    }
    return false;
}

static void place_addresses(LoadedExperiment *loaded, const LoadedVariant *variant) {
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        for (size_t i = 0; held->used && i < held->resource->addresses.count; i++) {
            const AddressPatch *patch = &held->resource->addresses.items[i];
            LIST_ADD(&loaded->arena, &held->storage->addresses,
                     (PlacedAddress){patch->at, loaded_address(loaded, variant, patch)});
        }
    }
}

bool loaded_allocate_variant(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    loaded_announce(loaded, "building", variant);
    LIST_EACH (LoadedResource, held, &variant->resources) {
        const Resource *resource = held->resource;
        const LoadedResource *baseline = written_by_baseline(loaded, resource);
        // A variant that leaves an output alone must still be found out.
        if (resource->kind != RESOURCE_SAMPLER &&
            (held->used || (!resource->ignored && (resource->expected.size || baseline)))) {
            // The baseline says what the bytes mean, however a variant declares them.
            const LoadedResource *declarer = baseline && baseline->written ? baseline : held;
            BufferLayout declared = declarer->declared;
            declared.has_rival |= has_rival_variant(loaded, declarer);
            held->layout =
                resource->kind == RESOURCE_IMAGE
                    ? texels_layout(&loaded->arena, &resource->image)
                    : buffer_layout_fit(&loaded->arena, &declared, resource->type, resource_size(resource));
            held->storage = storage_for(loaded, resource, error);
            if (!held->storage) {
                return false;
            }
        }
    }
    place_addresses(loaded, variant);
    return true;
}

bool loaded_allocate(LoadedExperiment *loaded, Error *error) {
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (loaded_takes_part(variant) && !loaded_allocate_variant(loaded, variant, error)) {
            return false;
        }
    }
    return true;
}

bool loaded_bind(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    variant->work =
        compile_variant(loaded, variant, error) ? loaded_work_create(loaded, variant, false, error) : NULL;
    variant->wide_work = variant->work ? loaded_work_create(loaded, variant, true, error) : NULL;
    return variant->wide_work != NULL;
}

void loaded_close(LoadedExperiment *loaded) {
    Gpu *gpu = loaded->engine->gpu;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        gpu_work_destroy(gpu, variant->work);
        gpu_work_destroy(gpu, variant->wide_work);
    }
    LIST_EACH (Storage *, storage, &loaded->storages) {
        storage_close(gpu, *storage);
    }
    arena_free(&loaded->arena);
    *loaded = (LoadedExperiment){.engine = loaded->engine};
}

void loaded_record_restoring(const LoadedExperiment *loaded, const LoadedVariant *variant) {
    Engine *engine = loaded->engine;
    bool has_restored = false;
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (held->used && held->storage && held->storage->restored) {
            storage_record_restoring(engine->gpu, held->storage);
            has_restored = true;
        }
    }
    if (engine_other_work(engine, loaded->timed)) {
        // On NVIDIA's GPUs any fill empties the instruction caches, just as a large kernel does.
        gpu_record_fill(engine->gpu, engine->instruments.empty.buffer, 0);
    }
    if (engine_evicted_bytes(engine, loaded->timed)) {
        instruments_record_eviction(engine->gpu, &engine->instruments);
    } else if (has_restored) {
        // After a small copy or fill, an H100 takes 2.7 µs longer over the next dispatch.
        gpu_record_work(engine->gpu, engine->instruments.empty.work);
    }
}

bool loaded_reset(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error) {
    LIST_EACH (LoadedResource, held, &variant->resources) {
        if (held->storage && !storage_reset(loaded->engine->gpu, held->storage, poison, error)) {
            return false;
        }
        if (held->storage && held->writable) {
            held->storage->holds_fill = false;
        }
    }
    return true;
}

bool loaded_launch(LoadedExperiment *loaded, LoadedVariant *variant, const GpuWork *work, Error *error) {
    GpuTimes times;
    if (!gpu_begin(loaded->engine->gpu, error)) {
        return false;
    }
    gpu_record_work(loaded->engine->gpu, work);
    if (!gpu_submit(loaded->engine->gpu, &times, error)) {
        return false;
    }
    variant->run_ns = times.host_ns;
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (held->writable && !storage_fetch(loaded->engine->gpu, held->storage, error)) {
            return false;
        }
    }
    return true;
}

bool loaded_run(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error) {
    return loaded_reset(loaded, variant, poison, error) &&
           loaded_launch(loaded, variant, variant->work, error);
}
