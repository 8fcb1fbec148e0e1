// One dispatch that the layer saved.
#pragma once

#include "model/layer_snapshot.h"
#include "model/resource.h"

#define SNAPSHOT_CASES "cases"
#define SNAPSHOT_DATA SNAPSHOT_CASES "/data"
#define SNAPSHOT_BEST_MERIT 4 // it read more than zeros, and changed its output

typedef struct {
    const char *refusal; // why the layer could not save it: "it uses descriptor buffers"; else null
    int merit;           // of one shape's snapshots take the highest, and of equals the last; 0 when refused
    uint32_t groups[3];
    LIST(LayerResource) resources;
    LIST(LayerBind) binds;
    LIST(LayerAddress) addresses;
} Snapshot;

// From the whole content of a RECORD_SNAPSHOT, whose first four bytes are its shape's id. Safe on any bytes;
// false when they make no sense. Every place and range in the result lies within what it refers to.
bool snapshot_parse(Arena *arena, Bytes record, Snapshot *snapshot);

Image snapshot_image(const LayerResource *resource);

static inline bool snapshot_has_levels(const LayerResource *resource) {
    return resource->kind == RESOURCE_IMAGE && resource->image.dimension != IMAGE_BUFFER;
}

// The whole of a resource, in what its binds count.
static inline uint64_t snapshot_extent(const LayerResource *resource) {
    return snapshot_has_levels(resource) ? resource->image.levels : resource->bytes;
}
