// One dispatch that the layer saved, and the ordinary case that replays it.
#pragma once

#include "model/layer_protocol.h"
#include "model/layer_snapshot.h"
#include "model/shader.h"

#define SNAPSHOT_CASES "cases"
#define SNAPSHOT_DATA SNAPSHOT_CASES "/data"

typedef struct {
    const char *refusal; // why the layer could not save it: "it uses descriptor buffers"; else null
    int merit;           // of one shape's snapshots take the highest, and of equals the last; 0 when refused
    uint32_t groups[3];
    LIST(LayerResource) resources;
    LIST(LayerBind) binds;
    LIST(LayerAddress) addresses;
} Snapshot;

// From the whole content of a RECORD_SNAPSHOT, whose first four bytes are its shape's id. Safe on any bytes;
// false when they make no sense.
bool snapshot_parse(Arena *arena, Bytes record, Snapshot *snapshot);

typedef struct {
    const char *layer_folder; // LAYER_CAPTURE_FOLDER, which keeps its files; best on the disk of `folder`
    const char *folder;       // the capture's
    const char *name;         // the case is SNAPSHOT_CASES/NAME.yaml
    const char *module_file;  // from the capture's folder; it is written unless it is there
    const char *about;        // a line for the top of the file; may be null
    Shader shader;            // its constants may be untyped, and need not be the module's
    LayerKernel kernel;
    const LayerDevice *device;
    Bytes push; // of the snapshot's shape
    bool evict;
} SnapshotOrigin;

typedef enum {
    SNAPSHOT_WRITTEN,
    SNAPSHOT_UNFIT,  // it cannot be a case; the error's message is the reason, worded as a refusal is
    SNAPSHOT_FAILED, // a file could not be written
} SnapshotOutcome;

// Its data goes to SNAPSHOT_DATA, where equal contents are one file. A case may be written again.
SnapshotOutcome snapshot_write_case(const Snapshot *snapshot, const SnapshotOrigin *origin, Error *error);
