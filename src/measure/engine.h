// What lasts from one experiment to the next.
#pragma once

#include "measure/bench.h"
#include "measure/clock_gauge.h"
#include "measure/instruments.h"

typedef struct {
    Gpu *gpu;
    const Settings *settings;
    const BenchObserver *observer;
    Arena *results;
    const char *activity; // the last that was announced
    QueueKind queue;      // of the run
    GaugeHistory gauge;
    Instruments instruments; // open from the first timing on a logical device to its end
} Engine;

// Makes the device ready for the admitted dispatches, on that queue. When the queue changes, what buffers
// held is undefined; when the device does, there must be none.
bool engine_start(Engine *engine, bool robust, QueueKind queue, Error *error);
