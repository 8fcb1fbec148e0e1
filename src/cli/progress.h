// One line on standard error that says how far a run is. It shows only on a terminal.
#pragma once

#include "base/arena.h"

typedef struct {
    bool shown;
    size_t done, total;
    uint64_t start_ns, counted_ns, drawn_ns;
} Progress;

Progress progress_start(void);
// Fits ProgressSink; `context` is the Progress. It draws ten times a second at most.
void progress_show(void *context, const char *activity, size_t done, size_t total);
