#include "measure/loaded_work.h"

#include <string.h>

uint64_t loaded_address(const LoadedExperiment *loaded, const LoadedVariant *variant,
                        const AddressPatch *patch) {
    return gpu_buffer_address(loaded->engine->gpu, loaded_resource(variant, patch->target)->storage->memory) +
           patch->offset;
}

// Many devices drop a write outside the bound range, so it reaches the guard zone only if that is bound too.
// A shader that asks for the length would take the zone for part of the buffer.
static bool can_widen(const Binding *binding, const LoadedResource *held, const GpuDescriptor *bound) {
    return binding_is_buffer(binding) && binding->written && !binding->asks_length &&
           gpu_buffer_is_guarded(bound->buffer) &&
           bound->offset + bound->range == resource_size(held->resource);
}

static GpuDescriptor describe(const LoadedExperiment *loaded, const LoadedVariant *variant,
                              const Binding *binding, Bind bind, bool wide) {
    Sampler sampler = binding_takes_sampler(binding)
                          ? loaded_resource(variant, bind.sampler)->resource->sampler
                          : (Sampler){0};
    if (binding->kind == BINDING_SAMPLER) {
        return (GpuDescriptor){.sampler = sampler};
    }
    const LoadedResource *held = loaded_resource(variant, bind.resource);
    GpuDescriptor bound = {
        .buffer = held->storage->memory,
        .offset = bind.offset,
        .range = bind_size(bind, held->resource),
        .format = held->resource->image.format,
        .image = held->storage->image,
        .level = bind.level,
        .levels = bind.levels,
        .sampler = sampler,
    };
    if (wide && can_widen(binding, held, &bound)) {
        bound.range =
            MIN_OF(bound.range + GPU_GUARD_BYTES, gpu_info(loaded->engine->gpu)->limits.storage_buffer_bytes);
    }
    return bound;
}

static Bytes push_with_addresses(LoadedExperiment *loaded, const LoadedVariant *variant,
                                 const Dispatch *dispatch) {
    if (!dispatch->addresses.count) {
        return dispatch->push;
    }
    uint8_t *push = arena_copy(&loaded->arena, dispatch->push.data, dispatch->push.size);
    LIST_EACH (const AddressPatch, patch, &dispatch->addresses) {
        uint64_t address = loaded_address(loaded, variant, patch);
        memcpy(push + patch->at, &address, sizeof address);
    }
    return (Bytes){push, dispatch->push.size};
}

static GpuPass bind_pass(LoadedExperiment *loaded, const LoadedVariant *variant, size_t index, bool wide) {
    const Pass *pass = &variant->variant->passes.items[index];
    if (pass->kind == PASS_CLEAR) {
        const Storage *cleared = loaded_resource(variant, pass->cleared)->storage;
        return (GpuPass){.target = cleared->memory, .image = cleared->image, .repeat = pass->repeat};
    }
    const Dispatch *dispatch = &pass->dispatch;
    LIST(GpuDescriptor) bound = {0};
    LIST_EACH (const Binding, binding, &gpu_pipeline_requirements(variant->pipelines[index])->bindings) {
        for (uint32_t element = 0; element < binding->count; element++) {
            Bind bind = dispatch_bind_element(dispatch, binding->slot, element);
            LIST_ADD(&loaded->arena, &bound, describe(loaded, variant, binding, bind, wide));
        }
    }
    return (GpuPass){
        .dispatch = dispatch,
        .pipeline = variant->pipelines[index],
        .bound = bound.items,
        .target = dispatch->indirect ? loaded_resource(variant, dispatch->grid)->storage->memory : NULL,
        .push = push_with_addresses(loaded, variant, dispatch),
        .repeat = pass->repeat,
    };
}

GpuWork *loaded_work_create(LoadedExperiment *loaded, const LoadedVariant *variant, bool wide, Error *error) {
    LIST(GpuPass) passes = {0};
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        LIST_ADD(&loaded->arena, &passes, bind_pass(loaded, variant, i, wide));
    }
    return gpu_work_create(loaded->engine->gpu, passes.items, passes.count, error);
}
