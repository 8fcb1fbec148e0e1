#include "measure/dump_pictures.h"

#include <stdio.h>
#include <string.h>

#include "data/fill.h"
#include "data/pictures.h"
#include "data/png_file.h"
#include "measure/dump_names.h"

static bool keep_chunk(void *whole, GpuChunk chunk, Error *error) {
    (void)error;
    memcpy((uint8_t *)whole + chunk.offset, chunk.data, chunk.size);
    return true;
}

static const uint8_t *whole_reference(Arena *arena, const Scan *scan) {
    const Resource *resource = scan->held->resource;
    if (scan->reference.size == resource_size(resource)) {
        return scan->reference.data;
    }
    uint8_t *whole = ARENA_NEW(arena, uint8_t, resource_size(resource));
    if (scan->against_fill) {
        fill_part(resource, scan->held->storage->seed, 0, whole, resource_size(resource));
    } else {
        fill_repeat(scan->reference, 0, whole, resource_size(resource));
    }
    return whole;
}

bool dump_pictures(LoadedExperiment *loaded, const Scan *scan, Error *error) {
    const Resource *resource = scan->held->resource;
    if (!scan->dump_to || !scan->held->storage->image) {
        return true;
    }
    Arena arena = {0};
    uint8_t *texels = ARENA_NEW(&arena, uint8_t, resource_size(resource));
    const char *differences = dump_differences_name(&arena, scan->dump_to);
    bool ok = gpu_buffer_read(loaded->engine->gpu, scan->held->storage->memory, keep_chunk, texels, error);
    if (ok && picture_can_show(resource->image.format)) {
        ok = png_file_write(dump_picture_name(&arena, scan->dump_to),
                            picture_of_image(&arena, &resource->image, texels), error);
    }
    if (ok && scan->diff.differing && !resource->unordered) {
        ok = png_file_write(differences,
                            picture_of_differences(&arena, &resource->image, &scan->diff, texels,
                                                   whole_reference(&arena, scan)),
                            error);
    } else if (ok) {
        (void)remove(differences); // an earlier run's would say that this one is wrong
    }
    arena_free(&arena);
    return ok;
}
