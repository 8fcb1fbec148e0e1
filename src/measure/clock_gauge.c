#include "measure/clock_gauge.h"

#include <math.h>

// Boost clocks wander by a few percent with heat and load; a step down to idle is far larger.
#define SAME_CLOCK 1.1
#define WORTH_A_WARNING 1.03
#define LONGEST_WAKE_NS 2e9
#define BURST_NS 10e6

static bool take_reading(Gauge *gauge, size_t count, double *time_ns, Error *error) {
    if (!gauge->read(gauge->context, count, time_ns, error)) {
        return false;
    }
    GaugeHistory *history = gauge->history;
    history->best_ns = history->best_ns > 0 ? fmin(history->best_ns, *time_ns) : *time_ns;
    history->stuck_ns = fmin(history->stuck_ns, *time_ns);
    return true;
}

bool gauge_wake(Gauge *gauge, Error *error) {
    GaugeHistory *history = gauge->history;
    double time_ns = 0;
    double start_ns = gauge->now_ns(gauge->context);
    bool ok = take_reading(gauge, 3, &time_ns, error);
    while (ok && time_ns > fmax(history->best_ns, history->stuck_ns) * SAME_CLOCK) {
        ok = take_reading(gauge, (size_t)fmin(3 + BURST_NS / time_ns, 256), &time_ns, error);
        if (gauge->now_ns(gauge->context) - start_ns >= LONGEST_WAKE_NS) {
            history->stuck_ns = time_ns;
        }
    }
    return ok;
}

// How many of the last `samples` were followed by a reading of at least `time_ns`.
static size_t samples_as_slow(const Gauge *gauge, size_t samples, double time_ns) {
    size_t slow = 0;
    for (size_t i = gauge->readings.count; i-- > 0 && samples > 0;) {
        size_t taken = MIN_OF(samples, gauge->readings.items[i].samples);
        slow += gauge->readings.items[i].time_ns >= time_ns ? taken : 0;
        samples -= taken;
    }
    return slow;
}

double gauge_slowdown(Gauge *gauge, size_t samples, double dip) {
    double *best_ns = &gauge->history->best_ns;
    double level_ns = 0;
    LIST_EACH (const GaugeReading, reading, &gauge->readings) {
        // One reading is less exact than the median that is the best so far, so it must be well below.
        *best_ns = reading->time_ns > 0 && reading->time_ns * WORTH_A_WARNING < *best_ns ? reading->time_ns
                                                                                         : *best_ns;
        if (reading->time_ns > level_ns && 3 * samples_as_slow(gauge, samples, reading->time_ns) >= samples) {
            level_ns = reading->time_ns;
        }
    }
    double slowdown = fmax(level_ns / *best_ns, dip);
    return slowdown > WORTH_A_WARNING ? slowdown : 0;
}
