#include "measure/loaded_experiment.h"

#include "data/fill.h"

void rig_announce(Rig *rig, const char *doing, const RigVariant *variant) {
    Engine *engine = rig->engine;
    engine->activity = variant ? arena_format(engine->results, "%s variant %s of %s", doing,
                                              variant->variant->name, rig->timed->id)
                               : arena_format(engine->results, "%s %s", doing, rig->timed->id);
    if (engine->observer->on_activity) {
        engine->observer->on_activity(engine->observer->context, engine->activity);
    }
}

void rig_reject(Rig *rig, RigVariant *variant, Status status, const char *reason, ...) {
    va_list arguments;
    va_start(arguments, reason);
    variant->result->status = status;
    variant->result->reason = arena_vformat(rig->engine->results, reason, arguments);
    va_end(arguments);
}

void rig_warn(Rig *rig, const char *warning, ...) {
    va_list arguments;
    va_start(arguments, warning);
    LIST_ADD(rig->engine->results, &rig->result->warnings,
             arena_vformat(rig->engine->results, warning, arguments));
    va_end(arguments);
}

const char *rig_buffer_name(Rig *rig, const Buffer *buffer) {
    Slot slot = buffer->slot;
    const char *place = slot.set ? arena_format(&rig->arena, "binding %u.%u", slot.set, slot.binding)
                                 : arena_format(&rig->arena, "binding %u", slot.binding);
    return buffer->name && *buffer->name ? arena_format(&rig->arena, "%s (%s)", place, buffer->name) : place;
}

static bool can_share(const Buffer *a, const Buffer *b) {
    return a == b || (buffer_is_output(a) && buffer_is_output(b) && slot_equal(a->slot, b->slot) &&
                      buffer_size(a) == buffer_size(b));
}

static Storage *storage_for(Rig *rig, const Buffer *buffer, Error *error) {
    LIST_EACH (Storage *, storage, &rig->storages) {
        if (can_share((*storage)->buffer, buffer)) {
            return *storage;
        }
    }
    Storage *storage = ARENA_NEW(&rig->arena, Storage, 1);
    *storage = (Storage){.buffer = buffer,
                         .memory = gpu_buffer_create(rig->engine->gpu, buffer_size(buffer), error)};
    LIST_ADD(&rig->arena, &rig->storages, storage);
    return storage->memory ? storage : NULL;
}

static bool baseline_writes(const Rig *rig, const Buffer *buffer) {
    LIST_EACH (const RigBinding, binding, &rig->variants.items[0].bindings) {
        if (binding->buffer == buffer) {
            return binding->writable;
        }
    }
    return false;
}

static bool build_variant(Rig *rig, RigVariant *variant, Error *error) {
    Gpu *gpu = rig->engine->gpu;
    const Variant *source = variant->variant;
    rig_announce(rig, "building", variant);
    LIST(GpuBinding) bound = {0};
    LIST_EACH (RigBinding, binding, &variant->bindings) {
        const Buffer *buffer = binding->buffer;
        // A variant that leaves an output alone must still be found out.
        if (binding->used || (!buffer->ignored && (buffer->expected.size || baseline_writes(rig, buffer)))) {
            binding->storage = storage_for(rig, buffer, error);
            if (!binding->storage) {
                return false;
            }
            LIST_ADD(&rig->arena, &bound, (GpuBinding){buffer->slot, binding->storage->memory});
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

bool rig_build(Rig *rig, Error *error) {
    LIST_EACH (RigVariant, variant, &rig->variants) {
        if (rig_takes_part(variant) && !build_variant(rig, variant, error)) {
            return false;
        }
    }
    return true;
}

void rig_close(Rig *rig) {
    Gpu *gpu = rig->engine->gpu;
    LIST_EACH (RigVariant, variant, &rig->variants) {
        gpu_work_destroy(gpu, variant->work);
    }
    LIST_EACH (Storage *, storage, &rig->storages) {
        gpu_buffer_destroy(gpu, (*storage)->memory);
        gpu_buffer_destroy(gpu, (*storage)->copy);
    }
    arena_free(&rig->arena);
    *rig = (Rig){.engine = rig->engine};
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

bool rig_upload(Rig *rig, const Buffer *buffer, GpuBuffer *memory, Error *error) {
    Upload upload = {buffer, rig->engine->settings->seed};
    return buffer->fill.kind == FILL_ZERO
               ? gpu_buffer_fill(rig->engine->gpu, memory, 0, error)
               : gpu_buffer_write(rig->engine->gpu, memory, produce_fill, &upload, error);
}

bool rig_reset_storage(Rig *rig, Storage *storage, uint32_t poison, Error *error) {
    if (buffer_is_output(storage->buffer)) {
        return gpu_buffer_fill(rig->engine->gpu, storage->memory, poison, error);
    }
    bool ok = storage->holds_fill || rig_upload(rig, storage->buffer, storage->memory, error);
    storage->holds_fill = ok;
    return ok;
}

bool rig_reset(Rig *rig, RigVariant *variant, uint32_t poison, Error *error) {
    LIST_EACH (RigBinding, binding, &variant->bindings) {
        if (binding->storage && !rig_reset_storage(rig, binding->storage, poison, error)) {
            return false;
        }
    }
    return true;
}

bool rig_run(Rig *rig, RigVariant *variant, Error *error) {
    LIST_EACH (RigBinding, binding, &variant->bindings) {
        if (binding->writable) {
            binding->storage->holds_fill = false;
        }
    }
    GpuTimes times;
    if (!gpu_begin(rig->engine->gpu, error)) {
        return false;
    }
    gpu_record_work(rig->engine->gpu, variant->work);
    if (!gpu_submit(rig->engine->gpu, &times, error)) {
        return false;
    }
    variant->run_ns = times.host_ns;
    return true;
}
