// A capture's folder. It is built beside its place, and then takes that place whole.
#pragma once

#include "capture/profile.h"

#define MODULES_FOLDER "modules"

typedef struct {
    const char *name;    // as the user gave it, without a last slash
    const char *place;   // absolute, as are the others
    const char *work;    // beside it; it holds the next two
    const char *scratch; // for the layer
    const char *draft;   // the new capture
    bool was_missing, held_capture;
} CaptureFolder;

// Refuses a place that is neither missing, empty nor a capture. It must be closed even after a failure.
bool capture_folder_open(Arena *arena, const char *path, CaptureFolder *folder, Error *error);

// Writes the profile, with its `data_bytes`, and puts the draft in place; on a full disk, without its cases.
// The user's own files in the earlier one stay. A capture that is not whole replaces no other: it becomes
// NAME.partial, and `name` says so.
bool capture_folder_commit(Arena *arena, CaptureFolder *folder, Profile *profile, bool is_whole,
                           Error *error);

void capture_folder_close(CaptureFolder *folder);

bool capture_folder_names_module(const char *name); // as the tool does, so that it may remove the file

// Replaces each operand that is a folder by the files of its cases. Those whose replay failed are added to
// `left_out` instead.
bool capture_folder_expand(Arena *arena, StringList *operands, StringList *left_out, Error *error);
