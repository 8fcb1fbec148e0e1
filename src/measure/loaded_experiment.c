#include "measure/loaded_experiment.h"

#include "data/fill.h"
#include "data/slices.h"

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

static bool can_share(const Resource *a, const Resource *b) {
    return a == b || (resource_is_output(a) && resource_is_output(b) && resource_id_equal(a->id, b->id) &&
                      resource_size(a) == resource_size(b));
}

static Storage *storage_for(LoadedExperiment *loaded, const Resource *resource, Error *error) {
    LIST_EACH (Storage *, storage, &loaded->storages) {
        if (can_share((*storage)->resource, resource)) {
            return *storage;
        }
    }
    Storage *storage = ARENA_NEW(&loaded->arena, Storage, 1);
    *storage =
        (Storage){.resource = resource,
                  .memory = gpu_buffer_create_guarded(loaded->engine->gpu, resource_size(resource), error)};
    LIST_ADD(&loaded->arena, &loaded->storages, storage);
    return storage->memory ? storage : NULL;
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

// Many devices drop a write outside the bound range, so it reaches the guard zone only if that is bound too.
// A shader that asks for the length would take the zone for part of the buffer.
static GpuRange widen(const LoadedExperiment *loaded, const Binding *binding, const LoadedResource *held,
                      GpuRange bound) {
    if (binding->written && !binding->asks_length && gpu_buffer_is_guarded(bound.buffer) &&
        bound.offset + bound.range == resource_size(held->resource)) {
        bound.range =
            MIN_OF(bound.range + GPU_GUARD_BYTES, gpu_info(loaded->engine->gpu)->limits.storage_buffer_bytes);
    }
    return bound;
}

static GpuPass bind_pass(LoadedExperiment *loaded, const LoadedVariant *variant, size_t index, bool wide) {
    const Pass *pass = &variant->variant->passes.items[index];
    if (pass->kind == PASS_CLEAR) {
        return (GpuPass){.target = loaded_resource(variant, pass->cleared)->storage->memory};
    }
    const Dispatch *dispatch = &pass->dispatch;
    LIST(GpuRange) bound = {0};
    LIST_EACH (const Binding, binding, &gpu_pipeline_requirements(variant->pipelines[index])->bindings) {
        Bind bind = dispatch_bind(dispatch, binding->slot);
        const LoadedResource *held = loaded_resource(variant, bind.resource);
        GpuRange exact = {held->storage->memory, bind.offset, bind_size(bind, held->resource)};
        LIST_ADD(&loaded->arena, &bound, wide ? widen(loaded, binding, held, exact) : exact);
    }
    return (GpuPass){dispatch, variant->pipelines[index], bound.items,
                     dispatch->indirect ? loaded_resource(variant, dispatch->grid)->storage->memory : NULL};
}

static GpuWork *make_work(LoadedExperiment *loaded, const LoadedVariant *variant, bool wide, Error *error) {
    LIST(GpuPass) passes = {0};
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        LIST_ADD(&loaded->arena, &passes, bind_pass(loaded, variant, i, wide));
    }
    return gpu_work_create(loaded->engine->gpu, passes.items, passes.count, error);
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

static bool allocate_variant(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    loaded_announce(loaded, "building", variant);
    LIST_EACH (LoadedResource, held, &variant->resources) {
        const Resource *resource = held->resource;
        const LoadedResource *baseline = written_by_baseline(loaded, resource);
        // A variant that leaves an output alone must still be found out.
        if (held->used || (!resource->ignored && (resource->expected.size || baseline))) {
            // The baseline says what the bytes mean, however a variant declares them.
            const LoadedResource *declarer = baseline && baseline->written ? baseline : held;
            BufferLayout declared = declarer->declared;
            declared.has_rival |= has_rival_variant(loaded, declarer);
            held->layout =
                buffer_layout_fit(&loaded->arena, &declared, resource->type, resource_size(resource));
            held->storage = storage_for(loaded, resource, error);
            if (!held->storage) {
                return false;
            }
        }
    }
    return true;
}

bool loaded_allocate(LoadedExperiment *loaded, Error *error) {
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (loaded_takes_part(variant) && !allocate_variant(loaded, variant, error)) {
            return false;
        }
    }
    return true;
}

bool loaded_bind(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    variant->work = compile_variant(loaded, variant, error) ? make_work(loaded, variant, false, error) : NULL;
    variant->wide_work = variant->work ? make_work(loaded, variant, true, error) : NULL;
    return variant->wide_work != NULL;
}

void loaded_close(LoadedExperiment *loaded) {
    Gpu *gpu = loaded->engine->gpu;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        gpu_work_destroy(gpu, variant->work);
        gpu_work_destroy(gpu, variant->wide_work);
    }
    LIST_EACH (Storage *, storage, &loaded->storages) {
        gpu_buffer_destroy(gpu, (*storage)->memory);
        gpu_buffer_destroy(gpu, (*storage)->copy);
        gpu_buffer_destroy(gpu, (*storage)->seen);
    }
    arena_free(&loaded->arena);
    *loaded = (LoadedExperiment){.engine = loaded->engine};
}

typedef struct {
    const Resource *resource;
    uint64_t seed;
    GpuChunk chunk;
} Upload;

static void fill_slice(void *context, Slice bytes) {
    const Upload *upload = context;
    fill_part(upload->resource, upload->seed, upload->chunk.offset + bytes.first,
              (uint8_t *)upload->chunk.data + bytes.first, bytes.count);
}

static bool produce_fill(void *context, GpuChunk chunk, Error *error) {
    (void)error;
    ((Upload *)context)->chunk = chunk;
    for_each_slice(chunk.size, fill_slice, context);
    return true;
}

bool loaded_upload(LoadedExperiment *loaded, const Resource *resource, GpuBuffer *memory, Error *error) {
    Gpu *gpu = loaded->engine->gpu;
    Upload upload = {resource, loaded->engine->settings->seed};
    return resource->fill.kind == FILL_ZERO
               ? gpu_buffer_fill(gpu, memory, 0, error)
               : gpu_buffer_write(gpu, memory, fill_period(resource), produce_fill, &upload, error);
}

bool loaded_reset_storage(LoadedExperiment *loaded, Storage *storage, uint32_t poison, Error *error) {
    if (resource_is_output(storage->resource)) {
        return gpu_buffer_fill(loaded->engine->gpu, storage->memory, poison, error);
    }
    bool ok = storage->holds_fill || loaded_upload(loaded, storage->resource, storage->memory, error);
    storage->holds_fill = ok;
    return ok;
}

bool loaded_reset(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error) {
    LIST_EACH (LoadedResource, held, &variant->resources) {
        if (held->storage && !loaded_reset_storage(loaded, held->storage, poison, error)) {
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
    return true;
}

bool loaded_run(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error) {
    return loaded_reset(loaded, variant, poison, error) &&
           loaded_launch(loaded, variant, variant->work, error);
}
