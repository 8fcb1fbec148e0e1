// Copies of what one dispatch is given and what it leaves, from which the tool makes a case.
#pragma once

#include "shapes.h"

typedef struct Snapshot Snapshot;

bool saving_open(Device *device, const VkDeviceCreateInfo *info); // false when there is no memory
void saving_close(Device *device); // after its command buffers; it may never have been opened

void bound_sets_free(CommandBuffer *commands); // when it is reset or freed

// The next four are called with the profile's lock held, the first two for every dispatch.
uint64_t bound_sizes_hash(const CommandBuffer *commands, const Kernel *kernel);

// Null unless this dispatch is to be saved. `share` is its shape's part of the GPU's time so far.
Snapshot *snapshot_prepare(CommandBuffer *commands, const DispatchCall *call, const Shape *shape,
                           double share);

// At most once, when the GPU has taken it. Its command buffer may still be running later commands, and may be
// submitted again, so what the copies refer to must live until it is freed.
void snapshot_write(Snapshot *snapshot);
void snapshot_free(Snapshot *snapshot); // null too

// Each has a full barrier before it and after it.
void snapshot_record_before(const Snapshot *snapshot, const CommandBuffer *commands);
void snapshot_record_after(const Snapshot *snapshot, const CommandBuffer *commands);
