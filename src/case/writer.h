// A typed case as files that `run` takes.
#pragma once

#include "case/spec.h"

typedef struct {
    const void *contents; // the start of a module's words, or of a resource's fill or expected values
    const char *path;     // from the case's folder
} StoredFile;

typedef LIST(StoredFile) StoredFiles;

// What a case file may hold beside its spec.
typedef struct {
    StringList comments; // lines for the top of the file
    StoredFiles stored;  // that exist, and are only named
    QueueKind queue;
    uint64_t other_work_bytes;
} CaseExtras;

// Writes the case file at `path`, and beside it its modules and data, whose names start with its stem. The
// case file comes last, so it never names a file that is missing. Several points become `variants`.
bool case_write(const char *path, const CaseSpec *spec, CaseExtras extras, Error *error);
