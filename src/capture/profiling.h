// From a recording to its profile.
#pragma once

#include "capture/profile.h"
#include "capture/recording.h"

// Fills in what the recording knows, in its arena. It is ranked, and `saved` are the shapes that have cases.
void profile_of_recording(const Recording *recording, const RecordedShapes *saved, Profile *profile);
