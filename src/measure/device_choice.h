// Devices that are known to execute. A driver for hardware that is not there accepts everything and runs
// nothing.
#pragma once

#include "gpu/gpu.h"

// As gpu_open, passing over a device that fails a dispatch with a known answer. The device is started, with
// that queue.
Gpu *device_open_working(const GpuDesc *desc, QueueKind queue, Error *error);

// As gpu_list, with such devices marked unusable as far as the choice depends on them.
bool device_list_working(Arena *arena, const GpuDesc *desc, GpuList *list, Error *error);
