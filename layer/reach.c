#include "reach.h"

#include <string.h>

#include "model/format.h"
#include "samplers.h"
#include "staging.h"

#define MOST_SPANS 8192
#define MOST_GUESSES 64
#define MOST_GUESSED_BYTES ((uint64_t)64 << 20)
#define MOST_BYTES_BEFORE_ADDRESS ((uint64_t)16 << 20) // a shader may count back from one
#define ADDRESS_ALIGNMENT 256                          // more than a module is likely to promise

typedef struct {
    Arena *arena;
    const CommandBuffer *commands;
    Saving *saving;
    LIST(VkSampler) sampler_handles;
    SampledExtent sampled;
    Reach reach;
} ReachFinder;

static uint32_t add_span(ReachFinder *finder, Span span) {
    LIST_ADD(finder->arena, &finder->reach.spans, span);
    return (uint32_t)finder->reach.spans.count - 1;
}

// ---- Descriptors. Each function returns null or a flaw, and leaves the span empty for a null descriptor.

static const char *find_buffer(const ReachFinder *finder, const Binding *binding, BufferRange range,
                               Span *span) {
    const VkPhysicalDeviceLimits *limits = &finder->commands->device->properties.limits;
    span->buffer = buffer_place(finder->saving, range);
    span->alignment = binding->kind == BINDING_TEXEL_BUFFER     ? limits->minTexelBufferOffsetAlignment
                      : binding->kind == BINDING_UNIFORM_BUFFER ? limits->minUniformBufferOffsetAlignment
                                                                : limits->minStorageBufferOffsetAlignment;
    return span->may_vanish && span->buffer.is_imported
               ? "is the host's own memory, and may be only partly bound"
               : span->buffer.flaw;
}

static const char *find_texels(const ReachFinder *finder, const Binding *binding,
                               const Descriptor *descriptor, Span *span) {
    BufferRange range = descriptor->range;
    span->texels = texel_kind_of(descriptor->format);
    if (!span->texels.format) {
        return range.bytes ? "has a format that a case cannot give" : NULL;
    }
    range.bytes -= range.bytes % texel_size(texel_info(span->texels.format));
    return find_buffer(finder, binding, range, span);
}

// A case's levels lie without gaps, and vkCmdCopyImageToBuffer wants a depth image's at multiples of 4.
static const char *find_image(ReachFinder *finder, const Binding *binding, const Descriptor *descriptor,
                              Span *span) {
    if (span->may_vanish) {
        return "may be only partly bound, so the layouts of its images are unknown";
    }
    const ImageView *view = map_find(&finder->saving->image_views, KEY(descriptor->view));
    if (!view || view->flaw) {
        return view ? view->flaw : NULL;
    }
    if (texel_info(view->texels.format)->is_depth &&
        !(finder->commands->pool->family.queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
        return "holds depths, which only a graphics queue can copy";
    }
    if (view->texels.format == TEXEL_D16 && view->range.baseMipLevel + view->shape.levels > 1) {
        return "has levels of 16-bit depths";
    }
    span->view = arena_copy(finder->arena, view, sizeof *view);
    span->layout = descriptor->layout;
    span->texels = view->texels;
    if (!binding->image.is_storage) {
        finder->sampled.axes = MAX_OF(finder->sampled.axes, image_axes(view->shape.dimension));
        finder->sampled.levels = MAX_OF(finder->sampled.levels, view->shape.levels);
    }
    return NULL;
}

static uint32_t place_of_sampler(ReachFinder *finder, VkSampler handle) {
    uint32_t place = 0;
    while (place < finder->sampler_handles.count && finder->sampler_handles.items[place] != handle) {
        place++;
    }
    if (place == finder->sampler_handles.count) {
        LIST_ADD(finder->arena, &finder->sampler_handles, handle);
    }
    return place;
}

static bool may_hold_address(const ReachFinder *finder, const BlockMember *member) {
    return finder->reach.interface->uses_addresses && member->used && member->address != ADDRESS_NEVER;
}

static const char *add_descriptor(ReachFinder *finder, const Binding *binding, BoundBinding bound,
                                  uint32_t element) {
    Descriptor descriptor = bound.descriptors[element];
    descriptor.range.offset += bound.offsets ? bound.offsets[element] : 0;
    Span span = {.is_read = binding->read || binding->may_read,
                 .is_written = binding->written,
                 .may_vanish = bound.layout->flags & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT};
    const char *flaw = binding_is_buffer(binding) ? find_buffer(finder, binding, descriptor.range, &span)
                       : binding->kind == BINDING_TEXEL_BUFFER
                           ? find_texels(finder, binding, &descriptor, &span)
                       : binding_takes_image(binding) ? find_image(finder, binding, &descriptor, &span)
                                                      : NULL;
    VkSampler sampler = bound.samplers ? bound.samplers[element] : descriptor.sampler;
    bool has_memory = span.view || span.buffer.range.bytes;
    if (flaw || !(has_memory || (binding->kind == BINDING_SAMPLER && sampler))) {
        return flaw;
    }
    LayerBind bind = {binding->slot.set, binding->slot.binding, element,
                      has_memory ? add_span(finder, span) : LAYER_NO_RESOURCE,
                      binding_takes_sampler(binding) ? place_of_sampler(finder, sampler) : LAYER_NO_RESOURCE};
    LIST_ADD(finder->arena, &finder->reach.binds, bind);
    LIST_EACH (const BlockMember, member, &binding->members) {
        if (may_hold_address(finder, member) &&
            member->offset + sizeof(VkDeviceAddress) <= span.buffer.range.bytes) {
            LIST_ADD(finder->arena, &finder->reach.address_members,
                     (AddressMember){bind.resource, member->offset});
        }
    }
    return NULL;
}

static const char *add_binding(ReachFinder *finder, const Binding *binding) {
    if (binding->kind >= BINDING_ACCELERATION_STRUCTURE) {
        return binding->kind == BINDING_ACCELERATION_STRUCTURE ? "is an acceleration structure"
               : binding->kind == BINDING_TENSOR               ? "is a tensor"
                                                               : "is of an unknown kind";
    }
    BoundBinding bound = bound_binding(finder->commands, binding->slot);
    size_t earlier = finder->reach.binds.count;
    const char *flaw = bound.flaw;
    for (uint32_t element = 0; !flaw && element < bound_count(bound, binding); element++) {
        flaw = add_descriptor(finder, binding, bound, element);
    }
    return flaw || finder->reach.binds.count > earlier ? flaw : "has a null descriptor";
}

static const char *add_bindings(ReachFinder *finder) {
    LIST_EACH (const Binding, binding, &finder->reach.interface->bindings) {
        const char *flaw = binding->used ? add_binding(finder, binding) : NULL;
        if (flaw) {
            return arena_format(finder->arena, "its binding %s %s",
                                format_binding(finder->arena, binding->slot, binding->name), flaw);
        }
        if (finder->reach.binds.count > MOST_SPANS) {
            return arena_format(finder->arena, "it has more than %d descriptors", MOST_SPANS);
        }
    }
    LIST_EACH (const VkSampler, handle, &finder->sampler_handles) {
        Sampler sampler;
        const char *flaw = sampler_describe(finder->saving, *handle, finder->sampled, &sampler);
        if (flaw) {
            return arena_format(finder->arena, "one of its samplers %s", flaw);
        }
        LIST_ADD(finder->arena, &finder->reach.samplers, sampler);
    }
    return NULL;
}

// ---- Addresses. Nothing says how far a shader goes from one, or whether it writes.

static void add_target(ReachFinder *finder, BufferPlace place, bool is_guess) {
    BufferRange *range = &place.range;
    uint64_t before =
        range->offset <= MOST_BYTES_BEFORE_ADDRESS ? range->offset : range->offset % ADDRESS_ALIGNMENT;
    range->offset -= before;
    range->bytes += before;
    if (range->bytes && !place.flaw && !(is_guess && place.is_imported)) {
        // The program may free imported memory as soon as it has told Vulkan, so that cannot be held.
        add_span(finder, (Span){place, .alignment = ADDRESS_ALIGNMENT, .is_read = true, .is_written = true,
                                .may_vanish = !place.is_imported, .is_target = true, .is_guess = is_guess});
    }
}

static void add_guesses(ReachFinder *finder, const AddressHints *hints) {
    BufferPlace places[MOST_GUESSES];
    size_t count = buffers_with_addresses(finder->saving, places, MOST_GUESSES,
                                          MIN_OF(MOST_GUESSED_BYTES, finder->saving->budget / 2));
    for (size_t i = 0; i < count; i++) {
        add_target(finder, places[i], true);
    }
    for (size_t i = 0; i < hints->count; i++) {
        add_target(finder, buffer_at_address(finder->saving, hints->addresses[i]), true);
    }
}

// A module may declare addresses and be given none, as are those of NVIDIA's cooperative matrices.
static const char *add_addresses(ReachFinder *finder, const AddressHints *hints) {
    if (finder->reach.address_members.count) {
        add_guesses(finder, hints);
    }
    LIST_EACH (const BlockMember, member, &finder->reach.interface->push) {
        AddressMember found = {LAYER_NO_RESOURCE, member->offset};
        if (may_hold_address(finder, member) &&
            member->offset + sizeof found.pushed <= LAYER_MAX_PUSH_BYTES) {
            memcpy(&found.pushed, finder->commands->push + member->offset, sizeof found.pushed);
            BufferPlace place = buffer_at_address(finder->saving, found.pushed);
            if (place.flaw) {
                return arena_format(finder->arena, "it is given the address of a buffer that %s", place.flaw);
            }
            add_target(finder, place, false);
            LIST_ADD(finder->arena, &finder->reach.address_members, found);
        }
    }
    return NULL;
}

// ---- The whole

static const char *kernel_flaw(const Kernel *kernel) {
    if (!kernel->interface) {
        return "the layer could not read its module, or was not shown it";
    }
    LIST_EACH (const BlockMember, member, &kernel->interface->push) {
        if (member->used && member->offset + scalar_size(member->type) > LAYER_MAX_PUSH_BYTES) {
            return "it reads more than 256 pushed bytes";
        }
    }
    return kernel->interface->loads_stored_addresses ? REACH_STORED_ADDRESSES : NULL;
}

static const char *add_grid(ReachFinder *finder, const DispatchCall *call) {
    if (!call->indirect) {
        return call->base[0] || call->base[1] || call->base[2]
                   ? "its grid does not start at zero (vkCmdDispatchBase)"
                   : NULL;
    }
    BufferPlace place =
        buffer_place(finder->saving, buffer_range(finder->saving, call->indirect, call->indirect_offset,
                                                  sizeof(VkDispatchIndirectCommand)));
    finder->reach.grid = place.range;
    return place.flaw || place.range.bytes < sizeof(VkDispatchIndirectCommand)
               ? arena_format(finder->arena, "the buffer with its grid %s",
                              place.flaw ? place.flaw : "is unknown")
               : NULL;
}

static const char *merge(Arena *arena, Reach *reach) {
    if (!spans_merge(arena, &reach->spans, &reach->pieces)) {
        return "it writes memory that it sees in two formats, or through views of different layers";
    }
    LIST_EACH (const Piece, piece, &reach->pieces) {
        if (piece->lead->texels.format && piece_bytes_to(piece, piece->end) > STAGING_CHUNK_BYTES) {
            return "it has an image of more than 1 GiB";
        }
    }
    return NULL;
}

Reach reach_of(Arena *arena, const CommandBuffer *commands, const DispatchCall *call,
               const AddressHints *hints) {
    const Kernel *kernel = commands->bound.known;
    ReachFinder finder = {arena, commands, commands->device->saving, .reach.interface = kernel->interface};
    const char *refusal = commands->pool->flaw ? commands->pool->flaw : kernel_flaw(kernel);
    refusal = refusal ? refusal : add_grid(&finder, call);
    refusal = refusal ? refusal : add_bindings(&finder);
    refusal = refusal ? refusal : add_addresses(&finder, hints);
    finder.reach.refusal = refusal ? refusal : merge(arena, &finder.reach);
    return finder.reach;
}
