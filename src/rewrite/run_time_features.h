// The device features that some uses of a run-time value need.
#pragma once

#include "rewrite/derived_constants.h"

void require_run_time_features(const Moved *moved);
