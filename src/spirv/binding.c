#include "spirv/binding.h"

const char *binding_kind_name(Arena *arena, const Binding *binding) {
    static const char *const kinds[] = {
        [BINDING_STORAGE_BUFFER] = "storage buffer",
        [BINDING_UNIFORM_BUFFER] = "uniform buffer",
        [BINDING_SAMPLER] = "sampler",
        [BINDING_ACCELERATION_STRUCTURE] = "acceleration structure",
        [BINDING_UNKNOWN] = "unknown kind of resource",
    };
    const ImageFacts *image = &binding->image;
    if (!binding_takes_image(binding)) {
        return kinds[binding->kind];
    }
    return arena_format(arena, "%s %s%s",
                        image->multisampled                     ? "multisampled"
                        : image->is_storage                     ? "storage"
                        : binding->kind == BINDING_TEXEL_BUFFER ? "uniform"
                                                                : "sampled",
                        image_kind_name(image->dimension, image->arrayed),
                        binding_takes_sampler(binding) ? " with a sampler" : "");
}

StringList bindings_unsupported(Arena *arena, const Bindings *bindings, bool uses_addresses) {
    static const char *const kinds[] = {
        [BINDING_TEXEL_BUFFER] = "texel buffer",
        [BINDING_IMAGE] = "image",
        [BINDING_SAMPLER] = "sampler",
        [BINDING_IMAGE_SAMPLER] = "combined image sampler",
        [BINDING_ACCELERATION_STRUCTURE] = "acceleration structure",
        [BINDING_UNKNOWN] = "unknown kind of resource",
    };
    StringList unsupported = {0};
    LIST_EACH (const Binding, binding, bindings) {
        if (binding->used && (!binding_is_buffer(binding) || binding->is_array)) {
            LIST_ADD(arena, &unsupported,
                     arena_format(arena, "the %s%s%s (binding %u.%u)",
                                  binding->is_array ? "descriptor array" : kinds[binding->kind],
                                  binding->name ? " " : "", binding->name ? binding->name : "",
                                  binding->slot.set, binding->slot.binding));
        }
    }
    if (uses_addresses) {
        LIST_ADD(arena, &unsupported, "buffer addresses");
    }
    return unsupported;
}
