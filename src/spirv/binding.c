#include "spirv/binding.h"

const char *binding_kind_name(Arena *arena, const Binding *binding) {
    static const char *const kinds[] = {
        [BINDING_STORAGE_BUFFER] = "storage buffer",
        [BINDING_UNIFORM_BUFFER] = "uniform buffer",
        [BINDING_SAMPLER] = "sampler",
        [BINDING_ACCELERATION_STRUCTURE] = "acceleration structure",
        [BINDING_TENSOR] = "tensor",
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

StringList bindings_unsupported(Arena *arena, const Bindings *bindings) {
    StringList unsupported = {0};
    LIST_EACH (const Binding, binding, bindings) {
        bool has_no_shape = binding_takes_image(binding) && binding->image.dimension == IMAGE_UNSETTLED;
        if (binding->used && (binding->kind >= BINDING_ACCELERATION_STRUCTURE ||
                              binding->image.multisampled || has_no_shape)) {
            LIST_ADD(arena, &unsupported,
                     arena_format(arena, "the %s%s%s (binding %u.%u)%s", binding_kind_name(arena, binding),
                                  binding->name ? " " : "", binding->name ? binding->name : "",
                                  binding->slot.set, binding->slot.binding,
                                  has_no_shape ? ", which is not declared as one kind of image" : ""));
        }
    }
    return unsupported;
}

static bool shape_suits(const ImageFacts *declared, const Image *image) {
    bool views_faces = declared->dimension == IMAGE_2D && image->dimension == IMAGE_CUBE;
    return (declared->dimension == image->dimension || views_faces) &&
           (declared->arrayed || image->layers == (declared->dimension == IMAGE_CUBE ? 6 : 1));
}

static bool format_suits(const Binding *binding, const Image *image, Error *why_not) {
    const ImageFacts *declared = &binding->image;
    const TexelInfo *texel = texel_info(image->format);
    if (declared->format && declared->format != image->format && !image->is_forced) {
        return FAIL(why_not, EXIT_BAD_INPUT, "it is %s, and the shader declares %s; give that format",
                    texel->name, texel_info(declared->format)->name);
    }
    if (binding->is_shadow && !texel->is_depth) {
        return FAIL(why_not, EXIT_BAD_INPUT, "it is %s, and the shader compares depths; give d32f or d16",
                    texel->name);
    }
    return texel_sampled_type(texel) == declared->sampled ||
           FAIL(why_not, EXIT_BAD_INPUT,
                "%s holds %s values, and the shader takes %s; give a format such as %s", texel->name,
                scalar_type_name(texel_sampled_type(texel)), scalar_type_name(declared->sampled),
                texel_info(binding_usual_format(binding))->name);
}

TexelFormat binding_usual_format(const Binding *binding) {
    static const TexelFormat by_type[SCALAR_TYPE_COUNT] = {[SCALAR_F32] = TEXEL_RGBA8,
                                                           [SCALAR_U32] = TEXEL_RGBA32UI,
                                                           [SCALAR_I32] = TEXEL_RGBA32I,
                                                           [SCALAR_U64] = TEXEL_R64UI,
                                                           [SCALAR_I64] = TEXEL_R64I};
    return binding->image.format ? binding->image.format
           : binding->is_shadow  ? TEXEL_D32F
                                 : by_type[binding->image.sampled];
}

bool binding_accepts(Arena *arena, const Binding *binding, const Resource *resource, Error *why_not) {
    const Image *image = &resource->image;
    if (resource->kind == RESOURCE_SAMPLER && binding_takes_sampler(binding)) {
        return !binding->is_shadow || resource->sampler.shadow ||
               FAIL(why_not, EXIT_BAD_INPUT,
                    "the shader compares depths; end the sampler in :less, :lequal, :greater or :gequal");
    }
    if (resource->kind == RESOURCE_IMAGE && binding_takes_image(binding) &&
        shape_suits(&binding->image, image)) {
        return format_suits(binding, image, why_not);
    }
    return (resource->kind == RESOURCE_BUFFER && binding_is_buffer(binding)) ||
           FAIL(why_not, EXIT_BAD_INPUT, "it is %s, and the shader takes a %s",
                resource->kind == RESOURCE_BUFFER    ? "a buffer"
                : resource->kind == RESOURCE_SAMPLER ? "a sampler"
                : image->dimension == IMAGE_UNSETTLED
                    ? "an image"
                    : arena_format(arena, "a %s",
                                   image_kind_name(image->dimension,
                                                   image->layers > (image->dimension == IMAGE_CUBE ? 6 : 1))),
                binding_kind_name(arena, binding));
}
