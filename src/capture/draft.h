// The files of a new capture, from what the layer left.
#pragma once

#include "capture/folder.h"
#include "capture/recording.h"

typedef struct {
    const CaptureFolder *folder;
    size_t top;       // as in a CaseChoice,
    const char *only; // and so is this
    bool saves_nothing;

    RecordedShapes saved; // in the order of the profile's cases
} CaptureDraft;

// Writes the modules and the cases of a ranked recording, and fills in the profile. What cannot be written is
// named there.
void draft_write(CaptureDraft *draft, Recording *recording, Profile *profile);

// After their replay: makes the cold cases say so.
void draft_mark_cold(const CaptureDraft *draft, Profile *profile);
