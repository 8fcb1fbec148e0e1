// A GPU that has idled lowers its clock, and one under heavy work dips. Times are then steady and too long.
// So a fixed piece of arithmetic is timed before sampling and after each batch of samples, and held against
// its best time in this process.
#pragma once

#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"

// Zero before the first reading.
typedef struct {
    double best_ns;
    double stuck_ns; // where the last wait ended in vain: a hot GPU is not waited for again and again
} GaugeHistory;

typedef struct {
    size_t samples; // of the batch that it followed
    double time_ns;
} GaugeReading;

typedef struct {
    GaugeHistory *history;
    void *context;
    bool (*read)(void *context, size_t count, double *time_ns, Error *error); // the median of `count` runs
    double (*now_ns)(void *context);

    LIST(GaugeReading) readings;
} Gauge;

// Before sampling: keeps the GPU busy until its clock is back at its best, or two seconds have passed.
bool gauge_wake(Gauge *gauge, Error *error);

// How many times slower than at its best the clock was for a third or more of the last `samples`, or `dip` if
// that is more. 0 when neither matters.
double gauge_slowdown(Gauge *gauge, size_t samples, double dip);
