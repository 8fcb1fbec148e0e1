// The layer takes no snapshots yet, so no record of one makes sense.
#include "capture/snapshot.h"

bool snapshot_parse(Arena *arena, Bytes record, Snapshot *snapshot) {
    (void)arena;
    (void)record;
    *snapshot = (Snapshot){0};
    return false;
}

SnapshotOutcome snapshot_write_case(const Snapshot *snapshot, const SnapshotOrigin *origin, Error *error) {
    (void)snapshot;
    (void)origin;
    error_set(error, EXIT_BAD_INPUT, "dispatches cannot be saved yet");
    return SNAPSHOT_UNFIT;
}
