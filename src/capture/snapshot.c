#include "capture/snapshot.h"

#include <string.h>

// Returns an aligned copy of the start of `rest`, and steps over it; null when that is too short.
static void *take_array(Arena *arena, Bytes *rest, size_t count, size_t size) {
    if (count > rest->size / size) {
        return NULL;
    }
    void *items = arena_copy(arena, rest->data, count * size);
    *rest = (Bytes){rest->data + count * size, rest->size - count * size};
    return items;
}

#define TAKE_LIST(arena, rest, list, length) \
    ((list)->count = (length), (list)->items = take_array(arena, rest, length, sizeof *(list)->items))

Image snapshot_image(const LayerResource *resource) {
    const LayerImage *image = &resource->image;
    return (Image){(TexelFormat)image->format,
                   (ImageDimension)image->dimension,
                   {image->size[0], image->size[1], image->size[2]},
                   image->layers,
                   image->levels};
}

static bool image_is_sound(const LayerResource *resource) {
    const LayerImage *saved = &resource->image;
    if (!saved->format || saved->format >= TEXEL_FORMAT_COUNT || !saved->dimension ||
        saved->dimension > IMAGE_BUFFER) {
        return false;
    }
    Image image = snapshot_image(resource);
    double texels = (double)image.size[0] * image.size[1] * image.size[2] * image.layers; // cannot wrap
    return texels > 0 && texels < 0x1p40 && image.levels > 0 && image.levels <= image_most_levels(&image) &&
           (image.layers == 1 || image.dimension != IMAGE_3D) &&
           resource->bytes == image_texels(&image) * texel_size(texel_info(image.format));
}

static bool resource_is_sound(const LayerResource *resource) {
    if (resource->kind == RESOURCE_SAMPLER) {
        return memchr(resource->sampler, '\0', sizeof resource->sampler) != NULL;
    }
    return resource->bytes && resource->before &&
           (resource->kind == RESOURCE_BUFFER ||
            (resource->kind == RESOURCE_IMAGE && image_is_sound(resource)));
}

static bool is_of_kind(const Snapshot *snapshot, uint32_t place, ResourceKind kind) {
    return place < snapshot->resources.count && snapshot->resources.items[place].kind == kind;
}

static bool bind_is_sound(const Snapshot *snapshot, const LayerBind *bind) {
    if (bind->sampler != LAYER_NO_RESOURCE && !is_of_kind(snapshot, bind->sampler, RESOURCE_SAMPLER)) {
        return false;
    }
    bool is_image = is_of_kind(snapshot, bind->resource, RESOURCE_IMAGE);
    if (!is_image && !is_of_kind(snapshot, bind->resource, RESOURCE_BUFFER)) {
        return bind->resource == LAYER_NO_RESOURCE;
    }
    const LayerResource *resource = &snapshot->resources.items[bind->resource];
    uint64_t extent = snapshot_extent(resource);
    return bind->first < extent && bind->count > 0 && bind->count <= extent - bind->first;
}

static bool address_is_sound(const Snapshot *snapshot, const LayerAddress *address) {
    return (address->holder == LAYER_NO_RESOURCE || is_of_kind(snapshot, address->holder, RESOURCE_BUFFER)) &&
           is_of_kind(snapshot, address->target, RESOURCE_BUFFER) &&
           address->offset < snapshot->resources.items[address->target].bytes;
}

static bool is_sound(const Snapshot *snapshot) {
    bool ok = true;
    LIST_EACH (const LayerResource, resource, &snapshot->resources) {
        ok = ok && resource_is_sound(resource);
    }
    LIST_EACH (const LayerBind, bind, &snapshot->binds) {
        ok = ok && bind_is_sound(snapshot, bind);
    }
    LIST_EACH (const LayerAddress, address, &snapshot->addresses) {
        ok = ok && address_is_sound(snapshot, address);
    }
    return ok;
}

// Real inputs count for most, since a time can depend on them. Then comes an output that shows the work.
static int merit_of(const Snapshot *snapshot, bool reads_only_zeros) {
    bool changes = false;
    LIST_EACH (const LayerResource, resource, &snapshot->resources) {
        changes |= resource->after && resource->after != resource->before;
    }
    return 1 + 2 * !reads_only_zeros + changes;
}

bool snapshot_parse(Arena *arena, Bytes record, Snapshot *snapshot) {
    *snapshot = (Snapshot){0};
    const LayerSnapshot *head = take_array(arena, &record, 1, sizeof *head);
    if (!head || !TAKE_LIST(arena, &record, &snapshot->resources, head->resource_count) ||
        !TAKE_LIST(arena, &record, &snapshot->binds, head->bind_count) ||
        !TAKE_LIST(arena, &record, &snapshot->addresses, head->address_count) ||
        !memchr(record.data, '\0', record.size)) {
        return false;
    }
    if (record.data[0]) {
        *snapshot = (Snapshot){arena_format(arena, "%.500s", (const char *)record.data)};
        return true;
    }
    memcpy(snapshot->groups, head->groups, sizeof head->groups);
    snapshot->merit = merit_of(snapshot, head->reads_only_zeros);
    return is_sound(snapshot);
}
