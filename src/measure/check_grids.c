#include "measure/check_grids.h"

#include <string.h>

#include "data/fill.h"
#include "measure/check_verdict.h"

typedef struct {
    uint64_t offset;
    uint32_t groups[3];
} GridReader;

static bool take_groups(void *context, GpuChunk chunk, Error *error) {
    (void)error;
    GridReader *reader = context;
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t at = reader->offset + axis * sizeof(uint32_t);
        if (at >= chunk.offset && at < chunk.offset + chunk.size) {
            memcpy(&reader->groups[axis], (const uint8_t *)chunk.data + (at - chunk.offset),
                   sizeof(uint32_t));
        }
    }
    return true;
}

// Null when the device can run the grid.
static const char *find_fault(LoadedExperiment *loaded, const uint32_t groups[3]) {
    const uint32_t *limits = gpu_info(loaded->engine->gpu)->limits.groups;
    for (size_t axis = 0; axis < 3; axis++) {
        if (groups[axis] == POISON_WORD) {
            return arena_format(&loaded->arena,
                                "no earlier pass writes its %c. Write all three numbers, or give the buffer "
                                "a fill such as const:1",
                                "xyz"[axis]);
        }
        if (groups[axis] > limits[axis]) {
            return arena_format(&loaded->arena, "that has %u workgroups in %c, and the device's limit is %u",
                                groups[axis], "xyz"[axis], limits[axis]);
        }
    }
    return NULL;
}

static bool run_passes(Gpu *gpu, const GpuWork *work, size_t first, size_t end, Error *error) {
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    gpu_record_passes(gpu, work, first, end);
    return gpu_submit(gpu, NULL, error);
}

bool check_grids(LoadedExperiment *loaded, LoadedVariant *variant, Error *error) {
    Gpu *gpu = loaded->engine->gpu;
    size_t done = 0;
    for (size_t i = 0; i < variant->variant->passes.count && loaded_takes_part(variant); i++) {
        const Dispatch *dispatch = &variant->variant->passes.items[i].dispatch;
        if (!dispatch->indirect) {
            continue;
        }
        const LoadedResource *held = loaded_resource(variant, dispatch->grid);
        GridReader reader = {dispatch->grid_offset};
        if ((done == 0 && !loaded_reset(loaded, variant, POISON_WORD, error)) ||
            (i > done && !run_passes(gpu, variant->work, done, i, error)) ||
            !gpu_buffer_read(gpu, held->storage->memory, take_groups, &reader, error)) {
            return false;
        }
        done = i;
        const char *fault = find_fault(loaded, reader.groups);
        if (fault) {
            reject_as_wrong(loaded, variant,
                            arena_format(&loaded->arena, "pass %zu takes its grid from %s, but %s", i + 1,
                                         resource_describe(&loaded->arena, held->resource), fault));
        }
    }
    return true;
}
