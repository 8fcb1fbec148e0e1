// From the copies that the GPU has made for a dispatch to the parts of its RECORD_SNAPSHOT.
#pragma once

#include "reach.h"
#include "snapshot_choice.h"
#include "staging.h"

// Where a piece's copies lie in the staging memory. One that is not written has no second.
typedef struct {
    uint64_t before, after;
} PieceCopies;

typedef struct {
    Reach reach;
    Staging staging;
    PieceCopies *copies; // for each piece
    uint64_t grid_copy;
} StagedDispatch;

typedef struct {
    LayerSnapshot head;
    LIST(LayerResource) resources;
    LIST(LayerBind) binds;
    LIST(LayerAddress) addresses;
    LIST(Content) contents;
    uint32_t merit;     // of TakeMerit
    AddressHints hints; // for the next attempt
    const char *refusal;
} SnapshotRecord;

// `head` has the shape and the grid that the host gave. It changes the copies, so call it once for each run.
// It may run under arena_try.
SnapshotRecord snapshot_record_of(Arena *arena, Saving *saving, const StagedDispatch *staged,
                                  LayerSnapshot head);

void snapshot_record_log(const SnapshotRecord *record);
