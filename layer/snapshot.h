// Copies of what one dispatch is given and what it leaves, from which the tool makes a case.
#pragma once

#include "shapes.h"

typedef struct Snapshot Snapshot;

// The next three are called with the profile's lock held. For each dispatch; null unless it is to be saved.
Snapshot *snapshot_prepare(CommandBuffer *commands, const DispatchCall *call, const Shapes *shapes,
                           const Shape *shape);

// At most once for each time that the GPU has taken it. Its command buffer may still be running later
// commands, and may be submitted again, so what the copies refer to must live until it is freed.
void snapshot_write(Snapshot *snapshot);
void snapshot_free(Snapshot *snapshot); // null too

// Each has a full barrier before it and after it.
void snapshot_record_before(const Snapshot *snapshot, const CommandBuffer *commands);
void snapshot_record_after(const Snapshot *snapshot, const CommandBuffer *commands);
