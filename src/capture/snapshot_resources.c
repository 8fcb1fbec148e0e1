#include "capture/snapshot_resources.h"

#include <ctype.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "case/image_syntax.h"
#include "case/raw_data.h"
#include "data/npy.h"
#include "data/png_file.h"

// ---- Names and types

// As much of its start as can name a resource; null when that is nothing.
static const char *plain_name(Arena *arena, const char *text) {
    enum { LONGEST = 40 };
    size_t length = 0;
    while (text && length < LONGEST && (isalnum((unsigned char)text[length]) || text[length] == '_')) {
        length++;
    }
    return length && isalpha((unsigned char)*text) ? arena_copy(arena, text, length) : NULL;
}

// A binding with no bind takes the resource of its name, so the names of the others are not free.
static bool is_free(const SavedResources *saved, const char *name, const Binding *own) {
    bool is_taken = false;
    for (size_t i = 0; i < saved->snapshot->resources.count; i++) {
        is_taken |= text_equal(saved->uses[i].name, name);
    }
    LIST_EACH (const Binding, binding, &saved->interface->bindings) {
        is_taken |= binding != own && text_equal(binding->name, name);
    }
    return !is_taken;
}

static ResourceId name_after(SavedResources *saved, uint32_t place, const char *wanted, const Binding *own) {
    SavedUse *use = &saved->uses[place];
    for (unsigned number = 1; !use->name; number++) {
        const char *name = number > 1 ? arena_format(saved->arena, "%s_%u", wanted, number) : wanted;
        use->name = is_free(saved, name, own) ? name : NULL;
    }
    return (ResourceId){use->name,
                        .is_sampler = saved->snapshot->resources.items[place].kind == RESOURCE_SAMPLER};
}

ResourceId saved_use_in_binding(SavedResources *saved, uint32_t place, const Binding *binding,
                                uint32_t element) {
    Arena *arena = saved->arena;
    const LayerResource *resource = &saved->snapshot->resources.items[place];
    ResourceKind kind = resource->kind;
    const char *name = plain_name(arena, binding->name);
    if (kind == RESOURCE_SAMPLER) {
        return name_after(saved, place, name && binding->kind == BINDING_SAMPLER ? name : "sampler", binding);
    }
    SavedUse *use = &saved->uses[place];
    use->is_written |= binding->written;
    use->is_forced |= binding->image.format && binding->image.format != resource->image.format;
    use->mixes_types |= !binding->has_type || (use->has_type && use->type != binding->type);
    use->has_type = true;
    use->type = binding->type;
    name = name ? name
                : arena_format(arena, "%s%u", kind == RESOURCE_IMAGE ? "image" : "buffer",
                               binding->slot.binding);
    return name_after(saved, place, binding->is_array ? arena_format(arena, "%s_%u", name, element) : name,
                      binding);
}

ResourceId saved_use_by_address(SavedResources *saved, uint32_t place, const BlockMember *member) {
    const char *name = plain_name(saved->arena, member->path);
    saved->uses[place].is_written = true;
    return name_after(saved, place, name ? name : arena_format(saved->arena, "at%u", member->offset), NULL);
}

// The shader's own type lets a tolerance be given later. Integers suit any bytes.
static ScalarType buffer_type(const SavedUse *use, uint64_t bytes) {
    if (use->has_type && !use->mixes_types && bytes % scalar_size(use->type) == 0) {
        return use->type;
    }
    return bytes % sizeof(uint32_t) ? SCALAR_U8 : SCALAR_U32;
}

// ---- Data

static const char *layer_file(const SavedResources *saved, uint64_t hash) {
    return arena_format(saved->arena, "%s/" LAYER_DATA_NAME, saved->origin->layer_folder, hash);
}

static bool read_data(const SavedResources *saved, uint64_t hash, uint64_t size, Bytes *contents) {
    return (os_read_file(saved->arena, layer_file(saved, hash), size, contents, &(Error){0}) &&
            contents->size == size) ||
           FAIL(saved->why_not, EXIT_BAD_INPUT, "its data could not be kept");
}

bool saved_read(const SavedResources *saved, uint32_t place, Bytes *contents) {
    const LayerResource *resource = &saved->snapshot->resources.items[place];
    return read_data(saved, resource->before, resource->bytes, contents);
}

// Bytes that look like text, an archive or a picture are taken as they are only from a .npy file.
static bool store(const SavedResources *saved, uint64_t hash, ScalarType type, Bytes contents,
                  StoredFiles *files) {
    Arena *arena = saved->arena;
    bool is_raw = !npy_has_magic(contents) && !png_file_has_magic(contents) &&
                  raw_data_check("", contents, type, &(Error){0});
    const char *file =
        is_raw ? arena_format(arena, SNAPSHOT_DATA "/" LAYER_DATA_NAME, hash)
               : arena_format(arena, SNAPSHOT_DATA "/%016" PRIx64 ".%s.npy", hash, scalar_type_name(type));
    const char *path = arena_format(arena, "%s/%s", saved->origin->folder, file);
    LIST_ADD(arena, files, (StoredFile){contents.data, file + strlen(SNAPSHOT_CASES "/")});
    return os_file_id(path).exists ||
           (is_raw ? os_link(layer_file(saved, hash), path) ||
                         os_write_file(path, contents.data, contents.size, saved->why_not)
                   : npy_write(path, type, contents, saved->why_not));
}

static bool is_all_zeros(Bytes bytes) {
    return !bytes.data[0] && memcmp(bytes.data, bytes.data + 1, bytes.size - 1) == 0;
}

static bool make_memory(const SavedResources *saved, uint32_t place, Resource *made, StoredFiles *files) {
    const LayerResource *resource = &saved->snapshot->resources.items[place];
    const SavedUse *use = &saved->uses[place];
    made->kind = (ResourceKind)resource->kind;
    made->image = made->kind == RESOURCE_IMAGE ? snapshot_image(resource) : (Image){0};
    made->image.is_forced = use->is_forced;
    made->type = made->kind == RESOURCE_IMAGE ? texel_info(made->image.format)->stored
                                              : buffer_type(use, resource->bytes);
    made->count = resource->bytes / scalar_size(made->type);
    Bytes before;
    if (!saved_read(saved, place, &before)) {
        return false;
    }
    made->fill = is_all_zeros(before) ? (Fill){FILL_ZERO} : (Fill){FILL_BYTES, .bytes = before};
    if (made->fill.kind == FILL_BYTES && !store(saved, resource->before, made->type, before, files)) {
        return false;
    }
    if (!use->is_written || !resource->after) {
        return true;
    }
    made->expected = before;
    return (resource->after == resource->before ||
            read_data(saved, resource->after, resource->bytes, &made->expected)) &&
           store(saved, resource->after, made->type, made->expected, files);
}

bool saved_resources_store(const SavedResources *saved, Resources *resources, StoredFiles *files) {
    Arena *arena = saved->arena;
    bool ok =
        os_make_folders(arena_format(arena, "%s/" SNAPSHOT_DATA, saved->origin->folder), saved->why_not);
    Tolerance exact = {.has_rtol = true};
    for (uint32_t place = 0; ok && place < saved->snapshot->resources.count; place++) {
        const LayerResource *resource = &saved->snapshot->resources.items[place];
        Resource made = {{saved->uses[place].name}};
        if (!made.id.name) {
            continue;
        }
        ok = resource->kind == RESOURCE_SAMPLER
                 ? sampler_syntax_parse(arena, resource->sampler, &made, saved->why_not)
                 : make_memory(saved, place, &made, files);
        exact.has_atol |=
            made.kind == RESOURCE_IMAGE && made.expected.size; // else a texel may be off by a step
        LIST_ADD(arena, resources, made);
    }
    LIST_EACH (Resource, resource, resources) {
        resource->tolerance = exact;
    }
    return ok;
}
