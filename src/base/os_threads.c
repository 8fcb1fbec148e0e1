// Threads, as pools that take tasks in order.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct OsPool {
    Arena arena;
    pthread_mutex_t lock;
    pthread_cond_t task_came, task_ended;
    OsTask *first, *last; // those that wait
    LIST(pthread_t) threads;
    unsigned most_threads;
    size_t unfinished;
    bool closing;
};

static atomic_size_t running_tasks; // of all pools

unsigned os_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

uint64_t os_thread_waited_ns(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/thread-self/schedstat", "r"); // the time on a CPU, then the time without one
    const char *second = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file) {
        fclose(file);
    }
    return second ? strtoull(second, NULL, 10) : 0;
}

// This and the next are called with the lock held.
static void dequeue(OsPool *pool, OsTask *task) {
    *(task->earlier ? &task->earlier->later : &pool->first) = task->later;
    *(task->later ? &task->later->earlier : &pool->last) = task->earlier;
}

static void run_task(OsPool *pool, OsTask *task) {
    dequeue(pool, task);
    task->state = OS_TASK_RUNNING;
    pthread_mutex_unlock(&pool->lock);
    running_tasks++;
    task->run(task->context);
    running_tasks--;
    pthread_mutex_lock(&pool->lock);
    task->state = OS_TASK_IDLE;
    pool->unfinished--;
    pthread_cond_broadcast(&pool->task_ended);
}

static void *serve(void *context) {
    OsPool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->first) {
            run_task(pool, pool->first);
        } else {
            pthread_cond_wait(&pool->task_came, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

// Signals from outside are left to the first thread, which may be holding them back.
static void add_thread(OsPool *pool) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    sigset_t blocked;
    sigset_t usual;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &usual);
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, pool) == 0) {
        LIST_ADD(&pool->arena, &pool->threads, thread);
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

OsPool *os_pool_open(unsigned threads) {
    Arena arena = {0};
    OsPool *pool = ARENA_NEW(&arena, OsPool, 1);
    *pool = (OsPool){arena, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER,
                     .most_threads = threads};
    return pool;
}

void os_pool_close(OsPool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->task_came);
    pthread_mutex_unlock(&pool->lock);
    LIST_EACH (const pthread_t, thread, &pool->threads) {
        pthread_join(*thread, NULL);
    }
    Arena arena = pool->arena;
    arena_free(&arena);
}

void os_task_start(OsPool *pool, OsTask *task) {
    pthread_mutex_lock(&pool->lock);
    *task = (OsTask){task->run, task->context, OS_TASK_WAITING, .earlier = pool->last};
    *(pool->last ? &pool->last->later : &pool->first) = task;
    pool->last = task;
    pool->unfinished++;
    if (pool->threads.count < MIN_OF(pool->unfinished, pool->most_threads)) {
        add_thread(pool);
    }
    pthread_cond_signal(&pool->task_came);
    pthread_mutex_unlock(&pool->lock);
}

static void await_task(OsPool *pool, OsTask *task, bool helps) {
    pthread_mutex_lock(&pool->lock);
    if (task->state == OS_TASK_WAITING && (helps || !pool->threads.count)) {
        run_task(pool, task);
    } else if (task->state == OS_TASK_WAITING && task != pool->first) {
        dequeue(pool, task);
        *task = (OsTask){task->run, task->context, OS_TASK_WAITING, .later = pool->first};
        pool->first->earlier = task;
        pool->first = task;
    }
    while (task->state != OS_TASK_IDLE) {
        pthread_cond_wait(&pool->task_ended, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

void os_task_finish(OsPool *pool, OsTask *task) {
    await_task(pool, task, true);
}

void os_task_wait(OsPool *pool, OsTask *task) {
    await_task(pool, task, false);
}

void os_pool_drain(OsPool *pool) {
    pthread_mutex_lock(&pool->lock);
    while (pool->first) {
        pool->first->state = OS_TASK_IDLE;
        pool->unfinished--;
        dequeue(pool, pool->first);
    }
    while (pool->unfinished) {
        pthread_cond_wait(&pool->task_ended, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

static OsPool *shared_pool;

static void open_shared_pool(void) {
    shared_pool = os_pool_open(os_cores() - 1);
}

OsPool *os_shared_pool(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_shared_pool);
    return shared_pool;
}

typedef struct {
    void (*run)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} SharedLoop;

static void take_indices(void *context) {
    SharedLoop *loop = context;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        loop->run(loop->context, index);
    }
}

void os_parallel(size_t count, void (*run)(void *context, size_t index), void *context) {
    enum { MOST_HELPERS = 63 };
    SharedLoop loop = {run, context, count};
    OsTask helpers[MOST_HELPERS];
    size_t started = 0;
    size_t cores = count > 1 ? os_cores() : 1;
    size_t busy = running_tasks + 1;
    for (; busy + started < cores && started + 1 < count && started < MOST_HELPERS; started++) {
        helpers[started] = (OsTask){take_indices, &loop};
        os_task_start(os_shared_pool(), &helpers[started]);
    }
    take_indices(&loop);
    while (started > 0) {
        os_task_finish(os_shared_pool(), &helpers[--started]);
    }
}
