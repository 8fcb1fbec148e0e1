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
    double start_ns = gauge->now_ns(gauge->context);
    bool ok = take_reading(gauge, 3, &gauge->before_ns, error);
    while (ok && gauge->before_ns > fmax(history->best_ns, history->stuck_ns) * SAME_CLOCK) {
        ok =
            take_reading(gauge, (size_t)fmin(3 + BURST_NS / gauge->before_ns, 256), &gauge->before_ns, error);
        if (gauge->now_ns(gauge->context) - start_ns >= LONGEST_WAKE_NS) {
            history->stuck_ns = gauge->before_ns;
        }
    }
    return ok;
}

bool gauge_finish(Gauge *gauge, double dip, Error *error) {
    gauge->dip = dip;
    return take_reading(gauge, 3, &gauge->after_ns, error);
}

bool gauge_held(const Gauge *gauge) {
    return gauge->after_ns > 0 && gauge->dip <= WORTH_A_WARNING &&
           fmax(gauge->before_ns, gauge->after_ns) <= fmin(gauge->before_ns, gauge->after_ns) * SAME_CLOCK;
}

double gauge_slowdown(const Gauge *gauge) {
    double slowdown = fmax(fmax(gauge->before_ns, gauge->after_ns) / gauge->history->best_ns, gauge->dip);
    return slowdown > WORTH_A_WARNING ? slowdown : 1;
}
