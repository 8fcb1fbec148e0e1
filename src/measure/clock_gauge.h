// A GPU that has idled, as it does while a pipeline compiles, lowers its clock, and may keep it low for half
// a second of work. Times are then steady and several times too long. So a fixed piece of arithmetic is timed
// before and after sampling, and held against its best time in this process.
#pragma once

#include <stddef.h>

#include "base/error.h"

// Zero before the first reading.
typedef struct {
    double best_ns;
    double stuck_ns; // where the last wait ended in vain: a hot GPU is not waited for again and again
} GaugeHistory;

typedef struct {
    GaugeHistory *history;
    void *context;
    bool (*read)(void *context, size_t count, double *time_ns, Error *error); // the median of `count` runs
    double (*now_ns)(void *context);

    double before_ns, after_ns;
    double dip;
} Gauge;

// Before sampling: keeps the GPU busy until its clock is back at its best, or two seconds have passed.
bool gauge_wake(Gauge *gauge, Error *error);

// After sampling. `dip` is how much slower than their best stretch the samples mostly were; 1 if not at all.
bool gauge_finish(Gauge *gauge, double dip, Error *error);

// Whether there are two readings that agree, and no dip between them.
bool gauge_held(const Gauge *gauge);

// The slower reading over the best, or the dip; 1 when they are too close to matter.
double gauge_slowdown(const Gauge *gauge);
