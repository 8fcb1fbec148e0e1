#include "measure/check_repeat.h"

#include "measure/embedded_spirv.h"

enum { WORTH_A_COPY = 1 << 20, COMPARING_GROUPS = 2048 };

static bool count_same_words(LoadedExperiment *loaded, const Storage *storage, uint32_t *count,
                             Error *error) {
    Gpu *gpu = loaded->engine->gpu;
    uint64_t size = resource_size(storage->resource);
    Instrument counter = {{built_in_shader("same_words"), .groups = {COMPARING_GROUPS}},
                          .inputs = {{storage->memory, 0, size}, {storage->seen, 0, size}}};
    bool ok = instrument_open(gpu, loaded->timed->robust, &counter, sizeof *count, error) &&
              instrument_ask(gpu, &counter, count, error);
    instrument_close(gpu, &counter);
    return ok;
}

// A resource has one reference and one tolerance, whichever variant is checked.
bool repeat_recall(LoadedExperiment *loaded, Scan *scan, bool *found, Error *error) {
    const Storage *storage = scan->held->storage;
    const Scan *passed = storage->passed;
    *found = false;
    if (!passed || passed->held->resource != scan->held->resource || !scan->reference.size || scan->dump_to ||
        scan->unwritten || !buffer_layouts_match(&passed->held->layout, &scan->held->layout)) {
        return true;
    }
    uint32_t same_words = 0;
    if (!count_same_words(loaded, storage, &same_words, error)) {
        return false;
    }
    *found = same_words == resource_size(storage->resource) / sizeof(uint32_t);
    if (*found && !scan->is_rerun) {
        scan->untouched = passed->untouched;
        scan->moved = passed->moved;
        scan->digest = passed->digest;
        scan->diff.max_error = passed->diff.max_error;
    }
    return true;
}

static bool suits_a_copy(const LoadedExperiment *loaded, uint64_t size) {
    const DeviceInfo *device = gpu_info(loaded->engine->gpu);
    uint64_t bytes = 0;
    LIST_EACH (Storage *const, storage, &loaded->storages) {
        bytes += resource_size((*storage)->resource);
    }
    return device->kind != DEVICE_SOFTWARE && size >= WORTH_A_COPY && size == whole_words(size) &&
           instrument_can_bind(loaded->engine->gpu, size) && bytes <= device->limits.memory_bytes / 8;
}

bool repeat_remember(LoadedExperiment *loaded, const Scan *scan, Error *error) {
    Gpu *gpu = loaded->engine->gpu;
    Storage *storage = scan->held->storage;
    uint64_t size = resource_size(storage->resource);
    bool has_passed = (scan->kept || scan->reference.size) && !scan->diff.differing && !scan->unwritten;
    if (scan->is_rerun || !has_passed || !suits_a_copy(loaded, size)) {
        return true;
    }
    storage->seen = storage->seen ? storage->seen : gpu_buffer_create(gpu, size, error);
    if (!storage->seen || !gpu_begin(gpu, error)) {
        return false;
    }
    gpu_record_copy(gpu, storage->seen, storage->memory);
    storage->passed = arena_copy(&loaded->arena, scan, sizeof *scan);
    return gpu_submit(gpu, NULL, error);
}
