#include "measure/resource_uses.h"

#include <inttypes.h>

#include "base/text.h"
#include "model/format.h"

typedef struct {
    Arena *arena;
    Gpu *gpu;
    LoadedVariant *variant;
    Error *why_not;
} UseFinder;

static LoadedResource *use(const UseFinder *finder, ResourceId id, const char *kind) {
    LoadedResource *held = loaded_resource(finder->variant, id);
    if (held) {
        held->used = true;
    } else {
        error_set(finder->why_not, EXIT_BAD_INPUT, "it uses %s, which has no %s",
                  resource_describe(finder->arena, &(Resource){id}), kind);
    }
    return held;
}

static LoadedResource *use_in(const UseFinder *finder, ResourceId id, const Binding *binding) {
    LoadedResource *held = use(finder, id,
                               id.is_sampler                ? "sampler"
                               : binding_is_buffer(binding) ? "buffer"
                                                            : "image");
    if (held && !binding_accepts(finder->arena, binding, held->resource, finder->why_not)) {
        error_prefix(finder->why_not,
                     "%s cannot serve binding %s: ", resource_describe(finder->arena, held->resource),
                     format_slot(finder->arena, binding->slot));
        return NULL;
    }
    return held;
}

static bool range_fits(const UseFinder *finder, Bind bind, const Resource *resource, const Binding *binding) {
    Arena *arena = finder->arena;
    const DeviceLimits *limits = &gpu_info(finder->gpu)->limits;
    bool uniform = binding->kind == BINDING_UNIFORM_BUFFER;
    bool of_texels = binding->kind == BINDING_TEXEL_BUFFER;
    uint64_t limit = uniform ? limits->uniform_buffer_bytes : limits->storage_buffer_bytes;
    uint64_t unit = of_texels ? texel_size(texel_info(resource->image.format)) : 1;
    uint64_t alignment = MAX_OF(of_texels ? limits->texel_alignment
                                : uniform ? limits->uniform_alignment
                                          : limits->storage_alignment,
                                unit);
    uint64_t size = resource_size(resource);
    if (bind.offset >= size || bind.range > size - bind.offset) {
        return FAIL(finder->why_not, EXIT_BAD_INPUT, "it binds bytes past the end of %s, which has %" PRIu64,
                    resource_describe(arena, resource), size);
    }
    if (bind.offset % alignment) {
        return FAIL(finder->why_not, EXIT_BAD_INPUT,
                    "it binds %s from byte %" PRIu64 ", and the device needs a multiple of %" PRIu64,
                    resource_describe(arena, resource), bind.offset, alignment);
    }
    if (bind.range % unit) {
        return FAIL(finder->why_not, EXIT_BAD_INPUT,
                    "it binds %" PRIu64 " bytes of %s, whose texels have %" PRIu64 " each", bind.range,
                    resource_describe(arena, resource), unit);
    }
    return of_texels || bind_size(bind, resource) <= limit ||
           FAIL(finder->why_not, EXIT_BAD_INPUT, "%s takes %s, and the device's limit for a %s buffer is %s",
                resource_describe(arena, resource), text_size(arena, bind_size(bind, resource)),
                uniform ? "uniform" : "storage", text_size(arena, limit));
}

static bool levels_fit(const UseFinder *finder, Bind bind, const Resource *resource) {
    const char *name = resource_describe(finder->arena, resource);
    uint32_t levels = resource->image.levels;
    if (bind.offset || bind.range) {
        return FAIL(finder->why_not, EXIT_BAD_INPUT, "it binds a range of bytes of %s, which is an image",
                    name);
    }
    return (bind.level < levels && bind.levels <= levels - bind.level) ||
           FAIL(finder->why_not, EXIT_BAD_INPUT,
                "it binds a mip level past the last of %s, which is level %u", name, levels - 1);
}

static void note_write(LoadedResource *held, BufferLayout layout) {
    held->declared = held->written ? buffer_layout_choose(&held->declared, &layout) : layout;
    held->written = true;
}

static bool use_sampler_on(const UseFinder *finder, LoadedResource *image, const Binding *binding,
                           ResourceId id) {
    const LoadedResource *sampler = loaded_resource(finder->variant, id);
    if (!sampler) {
        return true; // its own binding says that it is missing
    }
    const Image *shape = &image->resource->image;
    if (sampler->resource->sampler.unnormalized && binding->image.samplers.count &&
        (shape->dimension > IMAGE_2D || binding->image.arrayed || shape->levels > 1)) {
        return FAIL(finder->why_not, EXIT_BAD_INPUT,
                    "the sampler of %s is unnormalized, which needs a 1D or 2D image with no layers or mips",
                    resource_describe(finder->arena, image->resource));
    }
    // Comparing depths filters the results, which every depth format allows.
    bool blends = sampler->resource->sampler.linear || sampler->resource->sampler.mips_otherwise;
    image->uses |= blends && !binding->is_shadow ? GPU_USE_LINEAR : 0;
    image->uses |= sampler->resource->sampler.reduction ? GPU_USE_REDUCTION : 0;
    return !sampler->resource->sampler.shadow || binding->is_shadow || !binding->image.samplers.count ||
           FAIL(finder->why_not, EXIT_BAD_INPUT,
                "the sampler of %s compares depths, and the shader does not; leave its comparison out",
                resource_describe(finder->arena, image->resource));
}

static bool use_image(const UseFinder *finder, const Pass *pass, const Bindings *all, const Binding *binding,
                      Bind bind, LoadedResource *held) {
    held->uses |= (binding->image.is_storage ? GPU_USE_STORAGE : GPU_USE_SAMPLED) |
                  (binding->image.has_atomics ? GPU_USE_ATOMICS : 0);
    if (binding->kind == BINDING_IMAGE_SAMPLER) {
        return use_sampler_on(finder, held, binding, bind.sampler);
    }
    bool ok = true;
    LIST_EACH (const Slot, slot, &binding->image.samplers) {
        LIST_EACH (const Binding, sampler, all) {
            // Which of an array's samplers meets which image is decided at run time.
            ok = ok && (!slot_equal(sampler->slot, *slot) || sampler->count > 1 ||
                        use_sampler_on(finder, held, binding, dispatch_bind(&pass->dispatch, *slot).sampler));
        }
    }
    return ok;
}

static bool use_descriptor(const UseFinder *finder, const Pass *pass, const Bindings *all,
                           const Binding *binding, Bind bind) {
    if (binding_takes_sampler(binding)) {
        const LoadedResource *sampler = use_in(finder, bind.sampler, binding);
        if (!sampler || !gpu_admit_sampler(finder->gpu, sampler->resource->sampler, finder->why_not)) {
            return false;
        }
    }
    if (binding->kind == BINDING_SAMPLER) {
        return true;
    }
    LoadedResource *held = use_in(finder, bind.resource, binding);
    bool has_range = binding_is_buffer(binding) || binding->kind == BINDING_TEXEL_BUFFER;
    if (!held || !(has_range ? range_fits(finder, bind, held->resource, binding)
                             : levels_fit(finder, bind, held->resource))) {
        return false;
    }
    if (binding->written) { // a declaration says nothing of the bytes outside its range
        bool is_whole = bind_size(bind, held->resource) == resource_size(held->resource);
        note_write(held, is_whole ? binding->layout : (BufferLayout){0});
    }
    held->read |= binding->may_read;
    held->writable |= binding->writable;
    held->uniform |= binding->kind == BINDING_UNIFORM_BUFFER;
    return binding_is_buffer(binding) || use_image(finder, pass, all, binding, bind, held);
}

static LoadedResource *use_buffer(const UseFinder *finder, ResourceId id, const char *as) {
    LoadedResource *held = use(finder, id, "buffer");
    if (held && held->resource->kind != RESOURCE_BUFFER) {
        error_set(finder->why_not, EXIT_BAD_INPUT, "it takes %s from %s, which is no buffer", as,
                  resource_describe(finder->arena, held->resource));
        return NULL;
    }
    return held;
}

// Of a block of `size` bytes.
static bool use_addresses(const UseFinder *finder, const AddressPatches *patches, uint64_t size,
                          uint64_t alignment) {
    LIST_EACH (const AddressPatch, patch, patches) {
        LoadedResource *held = use_buffer(finder, patch->target, "an address");
        if (!held || !gpu_admit_addresses(finder->gpu, finder->why_not)) {
            return false;
        }
        const char *name = resource_describe(finder->arena, held->resource);
        if (patch->offset > resource_size(held->resource)) {
            return FAIL(finder->why_not, EXIT_BAD_INPUT,
                        "it takes the address of byte %" PRIu64 " of %s, which has %" PRIu64, patch->offset,
                        name, resource_size(held->resource));
        }
        if (patch->at % alignment || patch->at > size || size - patch->at < sizeof(uint64_t)) {
            return FAIL(finder->why_not, EXIT_BAD_INPUT,
                        "it puts the address of %s at byte %" PRIu64
                        " of a block, which is not aligned or has no room there",
                        name, patch->at);
        }
        held->uses |= GPU_USE_ADDRESS;
        held->read = held->writable = true;
        note_write(held, (BufferLayout){0});
    }
    return true;
}

static bool use_grid(const UseFinder *finder, const Dispatch *dispatch) {
    LoadedResource *held = use_buffer(finder, dispatch->grid, "its grid");
    if (held) {
        held->holds_grid = true;
    }
    return held && ((dispatch->grid_offset % sizeof(uint32_t) == 0 &&
                     dispatch->grid_offset + sizeof dispatch->groups <= resource_size(held->resource)) ||
                    FAIL(finder->why_not, EXIT_BAD_INPUT,
                         "%s has no three aligned u32 at byte %" PRIu64 " to take the grid from",
                         resource_describe(finder->arena, held->resource), dispatch->grid_offset));
}

static bool use_in_pass(const UseFinder *finder, size_t index) {
    const Pass *pass = &finder->variant->variant->passes.items[index];
    const Dispatch *dispatch = &pass->dispatch;
    if (pass->kind == PASS_CLEAR) {
        LoadedResource *held = use(finder, pass->cleared, "buffer");
        if (held) {
            held->writable = held->cleared = true;
            held->uses |= GPU_USE_CLEAR;
        }
        return held != NULL;
    }
    const Bindings *bindings = &gpu_pipeline_requirements(finder->variant->pipelines[index])->bindings;
    LIST_EACH (const Binding, binding, bindings) {
        for (uint32_t element = 0; element < binding->count; element++) {
            if (!use_descriptor(finder, pass, bindings, binding,
                                dispatch_bind_element(dispatch, binding->slot, element))) {
                return false;
            }
        }
    }
    return use_addresses(finder, &dispatch->addresses, dispatch->push.size, sizeof(uint32_t)) &&
           (!dispatch->indirect || use_grid(finder, dispatch));
}

// A buffer that is in use may hold the address of one that holds more.
static bool follow_addresses(const UseFinder *finder) {
    LoadedResource *resources = finder->variant->resources.items;
    size_t count = finder->variant->resources.count;
    bool *followed = ARENA_NEW(finder->arena, bool, count);
    for (size_t i = 0; i < count;) {
        const Resource *holder = resources[i].resource;
        if (followed[i] || !resources[i].used || !holder->addresses.count) {
            i++;
            continue;
        }
        if (!use_addresses(finder, &holder->addresses, resource_size(holder), sizeof(uint64_t))) {
            return false;
        }
        followed[i] = true;
        i = 0;
    }
    return true;
}

bool admit_resource_uses(LoadedExperiment *loaded, LoadedVariant *variant, Error *why_not) {
    UseFinder finder = {&loaded->arena, loaded->engine->gpu, variant, why_not};
    for (size_t i = 0; i < variant->variant->passes.count; i++) {
        if (!use_in_pass(&finder, i)) {
            return false;
        }
    }
    LIST_EACH (const LoadedResource, held, &variant->resources) {
        if (held->used && held->resource->kind == RESOURCE_IMAGE &&
            !gpu_admit_image(finder.gpu, &held->resource->image, held->uses,
                             engine_mode(loaded->engine, loaded->timed).queue, why_not)) {
            return FAIL_AT(why_not, "for %s, ", resource_describe(finder.arena, held->resource));
        }
    }
    return follow_addresses(&finder);
}
