// What a worker does for each command that needs a device.
#pragma once

#include "base/os.h"

// Takes one job from the parent, and does it. Returns the process's exit status.
int worker_main(OsWorker *parent);
