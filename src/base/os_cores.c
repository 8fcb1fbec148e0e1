// Which CPUs do not slow each other down. A virtual machine may hide which of them share a core, and numbers
// them differently from one host to the next, so they are tried.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/random.h"

// Beside a busy thread of its own core, the work takes half as long again or more.
#define FULL_PACE 1.25
enum { TRIAL_NS = 1500000, FAST_PIECES = 5 };
enum { PASSES = 2 }; // a CPU may have been slow for a moment only

typedef struct {
    atomic_uint started;
    atomic_bool over;
} Spinners;

unsigned os_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

// Independent steps, so that they fill the core.
static double time_a_piece(void) {
    uint64_t start = os_now_ns();
    uint64_t sum = 0;
    for (uint64_t i = 0; i < 20000; i++) {
        sum += random_at(start, i);
    }
    volatile uint64_t kept = sum;
    (void)kept;
    return (double)(os_now_ns() - start);
}

static bool keeps_pace(double *best_ns) {
    int fast = 0;
    for (uint64_t start = os_now_ns(); fast < FAST_PIECES && os_now_ns() - start < TRIAL_NS;) {
        double time_ns = time_a_piece();
        *best_ns = MIN_OF(*best_ns, time_ns);
        fast = time_ns <= FULL_PACE * *best_ns ? fast + 1 : 0;
    }
    return fast == FAST_PIECES;
}

static void *spin(void *context) {
    Spinners *spinners = context;
    spinners->started++;
    while (!spinners->over) {
        time_a_piece();
    }
    return NULL;
}

static bool move_to(unsigned cpu) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    return sched_setaffinity(0, sizeof only, &only) == 0;
}

// A CPU is taken if it runs at full pace while those taken before it are busy.
static cpu_set_t take_cpus(const cpu_set_t *allowed, unsigned most) {
    cpu_set_t taken;
    CPU_ZERO(&taken);
    Arena arena = {0};
    LIST(pthread_t) threads = {0};
    Spinners spinners = {0};
    double best_ns = time_a_piece();
    keeps_pace(&best_ns);
    for (unsigned trial = 0; trial < PASSES * CPU_SETSIZE && threads.count < most; trial++) {
        unsigned cpu = trial % CPU_SETSIZE;
        if (!CPU_ISSET(cpu, allowed) || CPU_ISSET(cpu, &taken) || !move_to(cpu)) {
            continue;
        }
        while (spinners.started < threads.count) {
            sched_yield();
        }
        pthread_t thread; // it inherits this CPU
        if (keeps_pace(&best_ns) && pthread_create(&thread, NULL, spin, &spinners) == 0) {
            LIST_ADD(&arena, &threads, thread);
            CPU_SET(cpu, &taken);
        }
    }
    spinners.over = true;
    LIST_EACH (const pthread_t, thread, &threads) {
        pthread_join(*thread, NULL);
    }
    arena_free(&arena);
    return taken;
}

unsigned os_keep_to_separate_cores(unsigned most) {
    enum { TRIALS = 4, PAUSE_MS = 50 };
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return 1;
    }
    // A core has two CPUs, so a trial that finds fewer has met other work, which may move on.
    int expected = MIN_OF(CPU_COUNT(&allowed) / 2, (int)most);
    cpu_set_t best = take_cpus(&allowed, most);
    for (int trial = 1; trial < TRIALS && CPU_COUNT(&best) < expected; trial++) {
        os_sleep_ms(PAUSE_MS);
        cpu_set_t taken = take_cpus(&allowed, most);
        best = CPU_COUNT(&taken) > CPU_COUNT(&best) ? taken : best;
    }
    sched_setaffinity(0, sizeof best, CPU_COUNT(&best) > 1 ? &best : &allowed);
    return (unsigned)MAX_OF(CPU_COUNT(&best), 1);
}
