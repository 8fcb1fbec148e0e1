// A resource's memory on the device, and how it gets the contents that a run starts from.
#pragma once

#include "measure/instruments.h"

typedef struct {
    uint64_t at;
    uint64_t address;
} PlacedAddress;

// Outputs of one id and size share it, so that variants write to the same addresses. An image has a buffer
// too: its texels come from there, and after a run they go back there, so the checks know only buffers.
typedef struct {
    GpuBuffer *memory;
    GpuImage *image;          // null for a buffer or a texel buffer
    const Resource *resource; // the first that asked for it
    uint64_t seed;
    LIST(PlacedAddress) addresses; // those of the resource, as the device has them

    bool holds_fill;     // nothing has changed it since it was filled
    bool restored;       // before each sample, since a variant could see what an earlier one left
    Instrument restorer; // open where a shader can do that
    GpuBuffer *copy;     // of the fill, where none can
    GpuBuffer *seen;     // a copy of what `passed` found in it: see check_repeat.h
    const struct Scan *passed;
} Storage;

// Takes one that has its resource and seed. It must be closed even after a failure.
bool storage_open(Gpu *gpu, Storage *storage, GpuUses uses, Error *error);
void storage_close(Gpu *gpu, Storage *storage);

bool storage_can_serve(const Resource *owner, const Resource *other);

// Gives it its fill, or this poison.
bool storage_reset(Gpu *gpu, Storage *storage, uint32_t poison, Error *error);

// Brings what a run left in an image to its buffer.
bool storage_fetch(Gpu *gpu, Storage *storage, Error *error);

// Puts the fill back where a chunk that was read still holds an address, since those differ from run to run.
void storage_hide_addresses(const Storage *storage, GpuChunk chunk);

// Once before the samples, and then in front of each.
bool storage_prepare_samples(Gpu *gpu, Storage *storage, bool robust, Error *error);
void storage_record_restoring(Gpu *gpu, const Storage *storage);
