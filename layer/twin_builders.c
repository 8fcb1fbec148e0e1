#include "twin_builders.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"

#define MOST_BUILDERS 8

static struct {
    pthread_mutex_t lock;
    pthread_cond_t progress;
    BuildJob *waiting;
    long threads;
    bool has_started, is_ending;
} builders;

static void *work(void *unused) {
    pthread_mutex_lock(&builders.lock);
    for (BuildJob *job; (job = builders.waiting);) {
        builders.waiting = job->next_waiting;
        if (!builders.is_ending) {
            pthread_mutex_unlock(&builders.lock);
            job->build(job);
            pthread_mutex_lock(&builders.lock);
        }
        job->is_over = true;
        pthread_cond_broadcast(&builders.progress);
    }
    builders.threads--;
    pthread_cond_broadcast(&builders.progress);
    pthread_mutex_unlock(&builders.lock);
    return unused;
}

// A compiler that is still running when the driver takes itself apart would crash the program.
static void finish_before_exit(void) {
    pthread_mutex_lock(&builders.lock);
    builders.is_ending = true;
    while (builders.threads) {
        pthread_cond_wait(&builders.progress, &builders.lock);
    }
    pthread_mutex_unlock(&builders.lock);
}

// With every signal blocked, since the program's handlers expect the program's threads.
static void start_thread(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, NULL) == 0) {
        pthread_detach(thread);
        builders.threads++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static BuildJob **link_to(const BuildJob *job) {
    BuildJob **link = &builders.waiting;
    while (*link && *link != job) {
        link = &(*link)->next_waiting;
    }
    return link;
}

bool twin_builders_add(BuildJob *job) {
    pthread_mutex_lock(&builders.lock);
    if (!builders.has_started) {
        builders.has_started = true;
        atexit(finish_before_exit);
    }
    if (!builders.is_ending && builders.threads < MIN_OF(sysconf(_SC_NPROCESSORS_ONLN), MOST_BUILDERS)) {
        start_thread();
    }
    bool is_added = builders.threads && !builders.is_ending;
    job->is_over = !is_added;
    if (is_added) {
        *link_to(NULL) = job;
    }
    pthread_mutex_unlock(&builders.lock);
    return is_added;
}

void twin_builders_await(const BuildJob *job) {
    pthread_mutex_lock(&builders.lock);
    while (!job->is_over) {
        pthread_cond_wait(&builders.progress, &builders.lock);
    }
    pthread_mutex_unlock(&builders.lock);
}

void twin_builders_cancel(BuildJob *job) {
    pthread_mutex_lock(&builders.lock);
    BuildJob **link = link_to(job);
    if (*link) {
        *link = job->next_waiting;
        job->is_over = true;
    }
    pthread_mutex_unlock(&builders.lock);
    twin_builders_await(job);
}

void twin_builders_restart(void) {
    memset(&builders, 0, sizeof builders);
}
