#include "measure/loaded_experiment.h"

#include "data/fill.h"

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

const char *loaded_buffer_name(LoadedExperiment *loaded, const Buffer *buffer) {
    Slot slot = buffer->slot;
    const char *place = slot.set ? arena_format(&loaded->arena, "binding %u.%u", slot.set, slot.binding)
                                 : arena_format(&loaded->arena, "binding %u", slot.binding);
    return buffer->name && *buffer->name ? arena_format(&loaded->arena, "%s (%s)", place, buffer->name)
                                         : place;
}

static bool can_share(const Buffer *a, const Buffer *b) {
    return a == b || (buffer_is_output(a) && buffer_is_output(b) && slot_equal(a->slot, b->slot) &&
                      buffer_size(a) == buffer_size(b));
}

static Storage *storage_for(LoadedExperiment *loaded, const Buffer *buffer, Error *error) {
    LIST_EACH (Storage *, storage, &loaded->storages) {
        if (can_share((*storage)->buffer, buffer)) {
            return *storage;
        }
    }
    Storage *storage = ARENA_NEW(&loaded->arena, Storage, 1);
    *storage = (Storage){.buffer = buffer,
                         .memory = gpu_buffer_create(loaded->engine->gpu, buffer_size(buffer), error)};
    LIST_ADD(&loaded->arena, &loaded->storages, storage);
    return storage->memory ? storage : NULL;
}

static bool baseline_writes(const LoadedExperiment *loaded, const Buffer *buffer) {
    LIST_EACH (const LoadedResource, binding, &loaded->variants.items[0].bindings) {
        if (binding->buffer == buffer) {
            return binding->writable;
        }
    }
    return false;
}

static bool build_variant(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    Gpu *gpu = loaded->engine->gpu;
    const Variant *source = variant->variant;
    loaded_announce(loaded, "building", variant);
    LIST(GpuBinding) bound = {0};
    LIST_EACH (LoadedResource, binding, &variant->bindings) {
        const Buffer *buffer = binding->buffer;
        // A variant that leaves an output alone must still be found out.
        if (binding->used ||
            (!buffer->ignored && (buffer->expected.size || baseline_writes(loaded, buffer)))) {
            binding->storage = storage_for(loaded, buffer, error);
            if (!binding->storage) {
                return false;
            }
            LIST_ADD(&loaded->arena, &bound, (GpuBinding){buffer->slot, binding->storage->memory});
        }
    }
    for (size_t i = 0; i < source->dispatches.count; i++) {
        if (!gpu_pipeline_build(gpu, variant->pipelines[i], error)) {
            return false;
        }
    }
    GpuWorkDesc work = {source->dispatches.items, variant->pipelines, source->dispatches.count, bound.items,
                        bound.count};
    variant->work = gpu_work_create(gpu, &work, error);
    return variant->work != NULL;
}

bool loaded_build(LoadedExperiment *loaded, Error *error) {
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        if (loaded_takes_part(variant) && !build_variant(loaded, variant, error)) {
            return false;
        }
    }
    return true;
}

void loaded_close(LoadedExperiment *loaded) {
    Gpu *gpu = loaded->engine->gpu;
    LIST_EACH (LoadedVariant, variant, &loaded->variants) {
        gpu_work_destroy(gpu, variant->work);
    }
    LIST_EACH (Storage *, storage, &loaded->storages) {
        gpu_buffer_destroy(gpu, (*storage)->memory);
        gpu_buffer_destroy(gpu, (*storage)->copy);
    }
    arena_free(&loaded->arena);
    *loaded = (LoadedExperiment){.engine = loaded->engine};
}

typedef struct {
    const Buffer *buffer;
    uint64_t seed;
} Upload;

static bool produce_fill(void *context, GpuChunk chunk, Error *error) {
    (void)error;
    const Upload *upload = context;
    fill_part(upload->buffer, upload->seed, chunk.offset, chunk.data, chunk.size);
    return true;
}

bool loaded_upload(LoadedExperiment *loaded, const Buffer *buffer, GpuBuffer *memory, Error *error) {
    Upload upload = {buffer, loaded->engine->settings->seed};
    return buffer->fill.kind == FILL_ZERO
               ? gpu_buffer_fill(loaded->engine->gpu, memory, 0, error)
               : gpu_buffer_write(loaded->engine->gpu, memory, produce_fill, &upload, error);
}

bool loaded_reset_storage(LoadedExperiment *loaded, Storage *storage, uint32_t poison, Error *error) {
    if (buffer_is_output(storage->buffer)) {
        return gpu_buffer_fill(loaded->engine->gpu, storage->memory, poison, error);
    }
    bool ok = storage->holds_fill || loaded_upload(loaded, storage->buffer, storage->memory, error);
    storage->holds_fill = ok;
    return ok;
}

bool loaded_reset(LoadedExperiment *loaded, LoadedVariant *variant, uint32_t poison, Error *error) {
    LIST_EACH (LoadedResource, binding, &variant->bindings) {
        if (binding->storage && !loaded_reset_storage(loaded, binding->storage, poison, error)) {
            return false;
        }
    }
    return true;
}

bool loaded_run(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    LIST_EACH (LoadedResource, binding, &variant->bindings) {
        if (binding->writable) {
            binding->storage->holds_fill = false;
        }
    }
    GpuTimes times;
    if (!gpu_begin(loaded->engine->gpu, error)) {
        return false;
    }
    gpu_record_work(loaded->engine->gpu, variant->work);
    if (!gpu_submit(loaded->engine->gpu, &times, error)) {
        return false;
    }
    variant->run_ns = times.host_ns;
    return true;
}
