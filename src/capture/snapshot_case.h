// The ordinary case that replays a snapshot.
#pragma once

#include "capture/snapshot.h"
#include "model/layer_protocol.h"

typedef struct {
    const char *layer_folder; // LAYER_CAPTURE_FOLDER, which keeps its files; best on the disk of `folder`
    const char *folder;       // the capture's
    const char *name;         // the case is SNAPSHOT_CASES/NAME.yaml
    const char *module_file;  // from the capture's folder
    const char *about;        // a line for the top of the file
    Shader shader;            // its constants may be untyped, and need not be the module's
    LayerKernel kernel;
    const LayerDevice *device;
    Bytes push; // of the snapshot's shape
    uint64_t other_work_bytes;
} SnapshotOrigin;

typedef enum {
    SNAPSHOT_WRITTEN,
    SNAPSHOT_UNFIT, // no case can replay it
    SNAPSHOT_LOST,  // a file could not be read or written
} SnapshotOutcome;

// Its data goes to SNAPSHOT_DATA, where equal contents are one file. A case may be written again. The error's
// message is worded as a refusal is.
SnapshotOutcome snapshot_write_case(const Snapshot *snapshot, const SnapshotOrigin *origin, Error *why_not);
