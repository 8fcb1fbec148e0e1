// Submissions, at which dispatches are counted, and the waits after which their times can be collected.
#pragma once

#include "layer.h"

extern const Hook submit_hooks[], wait_hooks[];
