// Which of a pipeline's builds gives its compile time, apart from Vulkan so that it can be tested. Fresh
// memory, or another thread's allocation, adds up to 10 ms to a build. That is much for a short one, so it is
// made again until two tries agree.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double first_ns, best_ns;
    int count;
    bool wants_another;
} BuildTries;

static inline BuildTries build_tries_start(double time_ns) {
    enum { SHORT_NS = 60000000 };
    return (BuildTries){time_ns, time_ns, 1, time_ns <= SHORT_NS};
}

static inline void build_tries_add(BuildTries *tries, double time_ns) {
    enum { MOST_TRIES = 4, CACHED_IS_FASTER_BY = 2 };
    bool is_cached = time_ns * CACHED_IS_FASTER_BY < tries->first_ns;
    tries->wants_another =
        ++tries->count < MOST_TRIES && !is_cached && fabs(time_ns / tries->best_ns - 1) > 0.05;
    tries->best_ns = is_cached ? tries->best_ns : fmin(tries->best_ns, time_ns);
}
