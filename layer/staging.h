// Memory of the host's, into which the GPU copies for one snapshot. The caller holds the profile's lock, but
// for recording.
#pragma once

#include "buffers.h"
#include "commands.h"
#include "images.h"

// Every device allows an allocation of this size. Only a run of bytes that is longer lies in several.
#define STAGING_CHUNK_BYTES ((uint64_t)1 << 30)
#define STAGING_MOST_CHUNKS 32

typedef struct {
    HostBuffer chunks[STAGING_MOST_CHUNKS];
    uint64_t end; // of what has been reserved
    uint64_t sizes[STAGING_MOST_CHUNKS];
} Staging;

// Returns a place in all chunks laid end to end, aligned for any texel.
uint64_t staging_reserve(Staging *staging, uint64_t bytes);

uint64_t staging_bytes(const Staging *staging); // that have been reserved

// Whether so much more is allowed now. Snapshots keep theirs until their command buffers are reset.
bool staging_has_room(const Device *device, uint64_t bytes);

bool staging_allocate(Device *device, Staging *staging); // what was reserved
void staging_free(Device *device, Staging *staging);

// Of the bytes from that place, those that lie in one chunk.
Bytes staging_part(const Staging *staging, uint64_t place, uint64_t bytes);
uint8_t *staging_at(const Staging *staging, uint64_t place);

void staging_record_buffer(const Staging *staging, const CommandBuffer *commands, BufferRange from,
                           uint64_t place);

// Copies the view's levels after the first `skipped`, and leaves the image in the layout that it had.
void staging_record_image(const Staging *staging, const CommandBuffer *commands, const ImageView *from,
                          VkImageLayout layout, uint32_t skipped, uint64_t place);
