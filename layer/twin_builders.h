// Threads that build twins, so that the thread that records never compiles. They end when they have no work.
#pragma once

#include <stdbool.h>

typedef struct BuildJob {
    void (*build)(struct BuildJob *job);
    struct BuildJob *next_waiting;
    bool is_over; // built, or dropped
} BuildJob;

bool twin_builders_add(BuildJob *job); // false when no thread can be started, or the process is ending

// Both return when the job is over. The second drops it unless it has begun.
void twin_builders_await(const BuildJob *job);
void twin_builders_cancel(BuildJob *job);

void twin_builders_restart(void); // in a forked child, which has none of the threads
