#include "snapshot.h"

bool saving_open(Device *device, const VkDeviceCreateInfo *info) {
    return device && info;
}

void saving_close(Device *device) {
    (void)device;
}

void bound_sets_free(CommandBuffer *commands) {
    (void)commands;
}

uint64_t bound_sizes_hash(const CommandBuffer *commands, const Kernel *kernel) {
    (void)commands, (void)kernel;
    return 0;
}

Snapshot *snapshot_prepare(CommandBuffer *commands, const DispatchCall *call, const Shape *shape,
                           double share) {
    (void)commands, (void)call, (void)shape, (void)share;
    return NULL;
}

void snapshot_write(Snapshot *snapshot) {
    (void)snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    (void)snapshot;
}

void snapshot_record_before(const Snapshot *snapshot, const CommandBuffer *commands) {
    (void)snapshot, (void)commands;
}

void snapshot_record_after(const Snapshot *snapshot, const CommandBuffer *commands) {
    (void)snapshot, (void)commands;
}
