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
    GaugeHistory gauges[QUEUE_KINDS];
    GaugeHistory *gauge;     // that of the queue in use
    Instruments instruments; // open from the first timing on a logical device to its end
} Engine;
