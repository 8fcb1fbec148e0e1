// The resources of a snapshot's case: their names and types, and their data as files.
#pragma once

#include "capture/snapshot_case.h"
#include "case/writer.h"

// What the case does with one of the snapshot's resources.
typedef struct {
    const char *name; // null while nothing uses it
    ScalarType type;
    bool has_type, mixes_types; // by the declarations through which it is bound
    bool is_written;
    bool is_forced; // an image that the shader declares with another format
} SavedUse;

typedef struct {
    Arena *arena;
    const Snapshot *snapshot;
    const SnapshotOrigin *origin;
    const ShaderInterface *interface;
    SavedUse *uses; // one for each of the snapshot's resources
    Error *why_not;
} SavedResources;

// Each notes a use of the resource at that place, which is named after its first.
ResourceId saved_use_in_binding(SavedResources *saved, uint32_t place, const Binding *binding,
                                uint32_t element);
ResourceId saved_use_by_address(SavedResources *saved, uint32_t place, const BlockMember *member);

// What it held before the dispatch.
bool saved_read(const SavedResources *saved, uint32_t place, Bytes *contents);

// Makes those that are in use, and puts their data into the capture.
bool saved_resources_store(const SavedResources *saved, Resources *resources, StoredFiles *files);
