// What --dump writes of an image beside its bytes: a PNG, and a picture of where it differs.
#pragma once

#include "measure/check_readback.h"

// After the scan, and before another run. Does nothing for a scan that dumps no image.
bool dump_pictures(LoadedExperiment *loaded, const Scan *scan, Error *error);
