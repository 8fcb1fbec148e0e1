#include "case/image_syntax.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "case/image_fill.h"
#include "data/image_file.h"
#include "data/texels.h"

#define MAX_IMAGE_TEXELS ((uint64_t)1 << 34)

enum { ALL_LEVELS = 32, CUBE_FACES = 6 };

static bool parse_format(Arena *arena, const char *name, TexelFormat *format, Error *error) {
    StringList names = {0};
    for (TexelFormat each = TEXEL_UNKNOWN + 1; each < TEXEL_FORMAT_COUNT; each++) {
        LIST_ADD(arena, &names, texel_info(each)->name);
    }
    *format = texel_format_named(name);
    return *format ||
           FAIL(error, EXIT_BAD_INPUT,
                "unknown format '%s'%s\nFormats have GLSL's names, such as rgba8, rgba16f, r32f and r32ui.",
                name, text_suggest(arena, name, &names));
}

static bool parse_count(const Scope *scope, const char *text, uint32_t most, uint32_t *count, Error *error) {
    uint64_t wide = 0;
    bool ok = expression_count(text, scope, most, &wide, error);
    *count = (uint32_t)wide;
    return ok;
}

// Up to the first x that follows a number, a bracket or a space, outside brackets.
static size_t axis_length(const char *text) {
    size_t length = 0;
    int depth = 0;
    bool in_name = false;
    for (; text[length]; length++) {
        unsigned char letter = (unsigned char)text[length];
        bool follows_operand = strspn(text, " ") < length;
        if (tolower(letter) == 'x' && depth == 0 && !in_name && follows_operand) {
            break;
        }
        bool starts_word =
            length == 0 || !(isalnum((unsigned char)text[length - 1]) || text[length - 1] == '_');
        in_name = (isalnum(letter) || letter == '_') && (starts_word ? !isdigit(letter) : in_name);
        depth += (letter == '(') - (letter == ')');
    }
    return length;
}

static bool parse_size(Arena *arena, const Scope *scope, const char *text, Image *image, Error *error) {
    const char *rest = text;
    uint64_t texels = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t length = axis_length(rest);
        if (!parse_count(scope, text_trim(arena, rest, length), UINT32_MAX, &image->size[axis], error)) {
            return FAIL_AT(error, "the size is W, WxH or WxHxD, with names as (W)x(H), but in '%s', ", text);
        }
        if (image->size[axis] > MAX_IMAGE_TEXELS / texels) {
            return FAIL(error, EXIT_BAD_INPUT, "%s is past the limit of %" PRIu64 " texels", text,
                        MAX_IMAGE_TEXELS);
        }
        texels *= image->size[axis];
        if (!rest[length]) {
            image->has_one_size = axis == 0;
            return true;
        }
        rest += length + 1;
    }
    return FAIL(error, EXIT_BAD_INPUT, "the size '%s' has more than three numbers", text);
}

static bool load(Arena *arena, FileCache *files, const OptionValue *given, const char *path,
                 TexelFormat format, bool is_sized, ImageFile *file, Error *error) {
    const char *found = option_value_path(arena, given, path);
    Bytes bytes;
    if (!file_cache_data(files, found, MAX_DATA_FILE_BYTES, &bytes, error)) {
        option_value_explain_path(given, path, error);
        return false;
    }
    return image_file_read(arena, bytes, format, is_sized, file, error) || FAIL_AT(error, "%s: ", found);
}

// Layers may stand one below the other, and a row may be folded.
static bool file_has_size(Arena *arena, const char *path, const ImageFile *file, const Image *image,
                          Error *error) {
    ImageLevel level = image_level(image, 0);
    bool suits = (uint64_t)file->size[0] * file->size[1] * file->size[2] == level.count &&
                 (file->size[0] == level.size[0] || level.count == level.size[0]);
    return !file->size[0] || suits ||
           FAIL(error, EXIT_BAD_INPUT, "%s has %ux%u%s texels, but the image is %s", path, file->size[0],
                file->size[1], file->size[2] > 1 ? arena_format(arena, "x%u", file->size[2]) : "",
                image_syntax_format(arena, image));
}

static void count_numbers(Resource *resource) {
    resource->count = image_texels(&resource->image) * texel_numbers(texel_info(resource->image.format));
}

static bool parse_file(Arena *arena, FileCache *files, const OptionValue *given, const char *path,
                       bool is_sized, Resource *resource, Error *error) {
    ImageFile file;
    Image *image = &resource->image;
    if (!load(arena, files, given, path, image->format, is_sized, &file, error)) {
        return false;
    }
    if (!is_sized) {
        memcpy(image->size, file.size, sizeof file.size);
    }
    resource->fill = (Fill){FILL_BYTES, .bytes = file.texels};
    image->has_file = true;
    return file_has_size(arena, path, &file, image, error);
}

static bool names_levels(const char *word) {
    return text_equal(word, "mips") || text_starts_with(word, "mips=");
}

bool image_syntax_parse(Arena *arena, FileCache *files, const OptionValue *given, const Scope *scope,
                        Resource *image, Error *error) {
    const char *path = NULL;
    StringList words = text_split(arena, text_cut(arena, given->value, '@', &path), ':');
    Image *shape = &image->image;
    *shape = (Image){.size = {1, 1, 1}, .layers = 1, .levels = 1};
    if (words.count < 2 || (path && *words.items[--words.count])) {
        return FAIL(error, EXIT_BAD_INPUT, "expected FORMAT:WxH[:FILL] or FORMAT:@FILE, not '%s'",
                    given->value);
    }
    if (!parse_format(arena, words.items[0], &shape->format, error)) {
        return false;
    }
    size_t next = 1;
    bool is_sized = !path || (next < words.count && !names_levels(words.items[next]));
    if (!path && (text_ends_with(words.items[1], ".png") || text_ends_with(words.items[1], ".npy"))) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' is no size; for a file, write %s:@%s", words.items[1],
                    words.items[0], words.items[1]);
    }
    if (is_sized && !parse_size(arena, scope, words.items[next++], shape, error)) {
        return false;
    }
    if (next < words.count && names_levels(words.items[next])) {
        const char *levels = strchr(words.items[next++], '=');
        shape->levels = ALL_LEVELS;
        if (levels && !parse_count(scope, levels + 1, ALL_LEVELS - 1, &shape->levels, error)) {
            return FAIL_AT(error, "the number of mip levels ");
        }
    }
    shape->is_forced = next < words.count && text_equal(words.items[next], "forced");
    next += shape->is_forced;
    StringList fill = {words.items + next, words.count - next};
    if (path && fill.count) {
        return FAIL(error, EXIT_BAD_INPUT, "'%s' stands before a file; give a fill or a file", fill.items[0]);
    }
    if (!path && !fill.count && texel_info(shape->format)->is_depth) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "no compute shader can write a depth image; give it a fill or a file");
    }
    image->kind = RESOURCE_IMAGE;
    image->type = texel_info(shape->format)->stored;
    bool ok = path ? parse_file(arena, files, given, path, is_sized, image, error)
                   : !fill.count || image_fill_parse(arena, fill, scope, shape->format, &image->fill, error);
    count_numbers(image);
    return ok;
}

// The sizes past the binding's own axes count its layers.
static bool settle_shape(Arena *arena, Image *image, const Binding *binding, Error *error) {
    const ImageFacts *declared = &binding->image;
    const char *typed = image_syntax_format(arena, image);
    Image settled = *image;
    uint32_t *size = settled.size;
    uint32_t axes = image_axes(declared->dimension);
    uint64_t rest = 1;
    for (uint32_t axis = axes; axis < 3; axis++) {
        rest *= size[axis];
        size[axis] = 1;
    }
    bool is_cube = declared->dimension == IMAGE_CUBE;
    if (declared->dimension == IMAGE_BUFFER && rest * size[0] <= UINT32_MAX) {
        size[0] *= (uint32_t)rest;
        rest = 1;
    } else if (is_cube && rest == 1 && size[1] % size[0] == 0) { // a strip of faces, or the size of one
        rest = size[1] == size[0] && !image->has_file ? CUBE_FACES : size[1] / size[0];
        size[1] = size[0];
    }
    if (is_cube && (size[0] != size[1] || rest % CUBE_FACES)) {
        return FAIL(error, EXIT_BAD_INPUT, "it is %s, and a cube has six square faces; give WxWx6", typed);
    }
    if ((image->has_one_size && axes > 1) || rest > (declared->arrayed ? UINT32_MAX
                                                     : is_cube         ? CUBE_FACES
                                                                       : 1)) {
        return FAIL(error, EXIT_BAD_INPUT, "it is %s, and the shader takes a %s; give a size like %s", typed,
                    binding_kind_name(arena, binding),
                    image_size_pattern(declared->dimension, declared->arrayed));
    }
    settled.dimension = declared->dimension;
    settled.layers = (uint32_t)rest;
    uint32_t most = image_most_levels(&settled);
    if (settled.levels > most && settled.levels != ALL_LEVELS) {
        return FAIL(error, EXIT_BAD_INPUT, "it is %s, but as a %s of that size it has at most %u mip level%s",
                    typed, image_kind_name(declared->dimension, declared->arrayed), most,
                    most > 1 ? "s" : "");
    }
    settled.levels = MIN_OF(settled.levels, most);
    *image = settled;
    return true;
}

static bool complete_levels(Arena *arena, Resource *resource, Error *error) {
    const Image *image = &resource->image;
    Bytes *texels = &resource->fill.bytes;
    size_t size = texel_size(texel_info(image->format));
    if (texels->size == resource_size(resource)) {
        return true;
    }
    if (texels->size != image_level(image, 0).count * size) {
        return FAIL(error, EXIT_BAD_INPUT, "its file has %zu texels, but %s takes %" PRIu64 "%s",
                    texels->size / size, image_syntax_format(arena, image), image_level(image, 0).count,
                    image->levels > 1
                        ? arena_format(arena, ", or %" PRIu64 " with all its levels", image_texels(image))
                        : "");
    }
    uint8_t *all = ARENA_NEW(arena, uint8_t, resource_size(resource));
    memcpy(all, texels->data, texels->size);
    texels_make_levels(image, all);
    *texels = (Bytes){all, resource_size(resource)};
    return true;
}

bool image_syntax_serve(Arena *arena, Resource *resource, const Binding *binding, Error *error) {
    Image *image = &resource->image;
    if (resource->kind == RESOURCE_IMAGE && binding_takes_image(binding) && binding->image.dimension) {
        if (image->dimension == IMAGE_UNSETTLED) {
            if (!settle_shape(arena, image, binding, error)) {
                return false;
            }
            count_numbers(resource);
            if (image->has_file && !complete_levels(arena, resource, error)) {
                return false;
            }
        }
        // One pass may write the faces as layers, and the next sample them as a cube.
        if (binding->image.dimension == IMAGE_CUBE && image->dimension == IMAGE_2D &&
            image->size[0] == image->size[1] && image->layers % CUBE_FACES == 0) {
            image->dimension = IMAGE_CUBE;
        }
    }
    return binding_accepts(arena, binding, resource, error);
}

bool image_syntax_expect(Arena *arena, FileCache *files, const OptionValue *given, const char *path,
                         Resource *image, Error *error) {
    const Image *shape = &image->image;
    ImageFile file;
    if (!load(arena, files, given, path, shape->format, true, &file, error) ||
        !file_has_size(arena, path, &file, shape, error)) {
        return false;
    }
    image->expected = file.texels;
    return file.texels.size == resource_size(image) ||
           FAIL(error, EXIT_BAD_INPUT, "%s has %zu texels, but the image has %" PRIu64 "%s", path,
                file.texels.size / texel_size(texel_info(shape->format)), image_texels(shape),
                shape->levels > 1 ? " in all its levels; give them one after the other, in a flat array"
                                  : "");
}

const char *image_syntax_wanted(Arena *arena, const Binding *binding) {
    return arena_format(arena, "%s:%s%s", texel_info(binding_usual_format(binding))->name,
                        image_size_pattern(binding->image.dimension, binding->image.arrayed),
                        binding->read || !binding->written ? ":FILL" : "");
}

const char *image_syntax_format(Arena *arena, const Image *image) {
    uint32_t size[3] = {image->size[0], image->size[1], image->size[2]};
    if (image->layers > 1) {
        size[image_axes(image->dimension)] = image->layers;
    }
    Text text = {.arena = arena};
    text_add(&text, "%s:%u", texel_info(image->format)->name, size[0]);
    bool is_row = image->dimension ? image_axes(image->dimension) == 1 : image->has_one_size;
    size_t axes = size[2] > 1 ? 3 : size[1] > 1 || !is_row ? 2 : 1;
    for (size_t axis = 1; axis < axes; axis++) {
        text_add(&text, "x%u", size[axis]);
    }
    if (image->levels > 1) {
        text_add(&text, image->levels == ALL_LEVELS ? ":mips" : ":mips=%u", image->levels);
    }
    text_add(&text, "%s", image->is_forced ? ":forced" : "");
    return text_string(&text);
}

bool sampler_syntax_parse(Arena *arena, const char *text, Resource *sampler, Error *error) {
    sampler->kind = RESOURCE_SAMPLER;
    sampler->id.is_sampler = true;
    return sampler_parse(arena, text, &sampler->sampler, error);
}

const char *sampler_syntax_wanted(const Binding *binding) {
    return binding->is_shadow                                                     ? "linear:clamp:less"
           : binding_takes_image(binding) && binding->image.sampled != SCALAR_F32 ? "nearest"
                                                                                  : "nearest|linear";
}
