// What the layer knows of a device's buffers, images and descriptors, for the files that take snapshots.
#pragma once

#include "layer.h"

typedef struct Saving {
    uint64_t budget; // of saved data, in bytes; with none, the program's objects are made as it asks
    char *only;      // a glob over the kernels to save; may be null

    HandleMap memories, buffers, texel_views;
    HandleMap images, image_views, samplers;
    HandleMap set_layouts, pipeline_layouts, set_pools, sets, templates;
    bool has_imageless_framebuffers;

    // A snapshot may meet a buffer that another thread is destroying. This lock is over that, over holds, and
    // over the list.
    pthread_mutex_t buffer_lock;
    LIST(struct TrackedBuffer *) addressed; // the buffers whose addresses the program knows
    _Atomic uint64_t last_serial;

    // Under the profile's lock.
    struct DataStore *store;
    struct SnapshotChoice *choice;
    uint64_t staged_bytes;
    uint32_t staging_allocations;
} Saving;

bool saving_open(Device *device, const VkDeviceCreateInfo *info); // false when there is no memory
void saving_close(Device *device); // after its command buffers; it may never have been opened

// Puts a copy of the record in the map, and returns it. Null when there is no memory.
void *saving_track(HandleMap *map, uint64_t key, const void *record, size_t size);
#define TRACK(map, handle, record) saving_track(map, KEY(handle), &(record), sizeof(record))
