#include "measure/storage.h"

#include <string.h>

#include "data/fill.h"
#include "data/slices.h"
#include "measure/embedded_spirv.h"

bool storage_open(Gpu *gpu, Storage *storage, GpuUses uses, Error *error) {
    const Resource *resource = storage->resource;
    if (resource->kind == RESOURCE_BUFFER || resource->image.dimension == IMAGE_BUFFER) {
        storage->memory = gpu_buffer_create_guarded(gpu, resource_size(resource), uses, error);
    } else {
        storage->image = gpu_image_create(gpu, &resource->image, uses, error);
        storage->memory = storage->image ? gpu_buffer_create(gpu, resource_size(resource), error) : NULL;
    }
    return storage->memory != NULL;
}

void storage_close(Gpu *gpu, Storage *storage) {
    instrument_close(gpu, &storage->restorer);
    gpu_image_destroy(gpu, storage->image);
    gpu_buffer_destroy(gpu, storage->memory);
    gpu_buffer_destroy(gpu, storage->copy);
    gpu_buffer_destroy(gpu, storage->seen);
}

bool storage_can_serve(const Resource *owner, const Resource *other) {
    return owner == other ||
           (resource_is_output(owner) && resource_is_output(other) &&
            resource_id_equal(owner->id, other->id) && resource_size(owner) == resource_size(other) &&
            image_shapes_equal(&owner->image, &other->image));
}

// Null when the chunk does not have it. Addresses are aligned, so none lies in two chunks.
static uint8_t *place_in(GpuChunk chunk, const PlacedAddress *placed) {
    bool is_inside = placed->at >= chunk.offset && placed->at < chunk.offset + chunk.size;
    return is_inside ? (uint8_t *)chunk.data + (placed->at - chunk.offset) : NULL;
}

void storage_hide_addresses(const Storage *storage, GpuChunk chunk) {
    LIST_EACH (const PlacedAddress, placed, &storage->addresses) {
        uint8_t *place = place_in(chunk, placed);
        if (place && memcmp(place, &placed->address, sizeof placed->address) == 0) {
            fill_part(storage->resource, storage->seed, placed->at, place, sizeof placed->address);
        }
    }
}

typedef struct {
    const Storage *storage;
    GpuChunk chunk;
} Upload;

static void fill_slice(void *context, Slice bytes) {
    const Upload *upload = context;
    fill_part(upload->storage->resource, upload->storage->seed, upload->chunk.offset + bytes.first,
              (uint8_t *)upload->chunk.data + bytes.first, bytes.count);
}

static bool produce_fill(void *context, GpuChunk chunk, Error *error) {
    (void)error;
    Upload *upload = context;
    upload->chunk = chunk;
    for_each_slice(chunk.size, fill_slice, upload);
    LIST_EACH (const PlacedAddress, placed, &upload->storage->addresses) {
        uint8_t *place = place_in(chunk, placed);
        if (place) {
            memcpy(place, &placed->address, sizeof placed->address);
        }
    }
    return true;
}

static bool upload_fill(Gpu *gpu, const Storage *storage, GpuBuffer *to, Error *error) {
    bool repeats = storage->addresses.count == 0;
    return repeats && storage->resource->fill.kind == FILL_ZERO
               ? gpu_buffer_fill(gpu, to, 0, error)
               : gpu_buffer_write(gpu, to, repeats ? fill_period(storage->resource) : 0, produce_fill,
                                  &(Upload){storage}, error);
}

static bool send_image(Gpu *gpu, Storage *storage, Error *error) {
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    gpu_record_image_write(gpu, storage->image, storage->memory);
    return gpu_submit(gpu, NULL, error);
}

bool storage_reset(Gpu *gpu, Storage *storage, uint32_t poison, Error *error) {
    bool is_output = resource_is_output(storage->resource);
    if (storage->holds_fill && !is_output) {
        return true;
    }
    bool ok = (is_output ? gpu_buffer_fill(gpu, storage->memory, poison, error)
                         : upload_fill(gpu, storage, storage->memory, error)) &&
              (!storage->image || send_image(gpu, storage, error));
    storage->holds_fill = ok && !is_output;
    return ok;
}

bool storage_fetch(Gpu *gpu, Storage *storage, Error *error) {
    if (!storage->image) {
        return true;
    }
    if (!gpu_begin(gpu, error)) {
        return false;
    }
    gpu_record_image_read(gpu, storage->memory, storage->image);
    return gpu_submit(gpu, NULL, error);
}

static bool open_restorer(Gpu *gpu, Storage *storage, bool robust, Error *error) {
    enum { GROUP_BYTES = 1024, MOST_GROUPS = 2048 };
    uint64_t size = resource_size(storage->resource);
    uint32_t groups = (uint32_t)MIN_OF(size / GROUP_BYTES + 1, MOST_GROUPS);
    Instrument *restorer = &storage->restorer;
    *restorer = (Instrument){{built_in_shader("restore"), .groups = {groups}},
                             {{storage->memory, 0, whole_words(size)}}};
    if (resource_is_output(storage->resource)) {
        return instrument_open(gpu, robust, restorer, sizeof(uint32_t), error) &&
               gpu_buffer_fill(gpu, restorer->buffer, POISON_WORD, error);
    }
    return instrument_open(gpu, robust, restorer, size, error) &&
           upload_fill(gpu, storage, restorer->buffer, error);
}

// Samples fetch nothing, so an image's buffer keeps what to restore it from.
bool storage_prepare_samples(Gpu *gpu, Storage *storage, bool robust, Error *error) {
    if (!storage->restored || storage->image) {
        return storage_reset(gpu, storage, POISON_WORD, error);
    }
    if (instrument_can_bind(gpu, resource_size(storage->resource))) {
        return storage->restorer.work || open_restorer(gpu, storage, robust, error);
    }
    if (storage->copy || resource_is_output(storage->resource)) {
        return true;
    }
    storage->copy = gpu_buffer_create(gpu, resource_size(storage->resource), error);
    return storage->copy && upload_fill(gpu, storage, storage->copy, error);
}

void storage_record_restoring(Gpu *gpu, const Storage *storage) {
    if (storage->restorer.work) {
        gpu_record_work(gpu, storage->restorer.work);
    } else if (storage->image) {
        gpu_record_image_write(gpu, storage->image, storage->memory);
    } else if (storage->copy) {
        gpu_record_copy(gpu, storage->memory, storage->copy);
    } else {
        gpu_record_fill(gpu, storage->memory, POISON_WORD);
    }
}
