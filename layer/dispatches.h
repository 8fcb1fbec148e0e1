// The commands that bind a kernel, push constants and dispatch.
#pragma once

#include "layer.h"

extern const Hook dispatch_hooks[];
