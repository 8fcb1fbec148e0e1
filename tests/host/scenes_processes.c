// Threads, devices and processes, and the ways in which a program ends.
#include "host.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void work(Host *host, uint32_t dispatches) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    stir_run(host, &stir, dispatches);
}

static void *thread_work(void *host) {
    Stir stir = stir_in_place(host, (KernelDesc){0});
    for (uint32_t i = 0; i < 10; i++) {
        stir_run(host, &stir, 5);
    }
    return NULL;
}

// Each builds the same kernel, and has a queue of its own if the device has enough.
static void threads(Host *host) {
    Host shared[MOST_QUEUES];
    pthread_t ids[MOST_QUEUES];
    for (uint32_t i = 0; i < MOST_QUEUES; i++) {
        shared[i] = host_share(host, i);
        if (pthread_create(&ids[i], NULL, thread_work, &shared[i]) != 0) {
            fail(host->scene, "cannot start a thread");
        }
    }
    for (uint32_t i = 0; i < MOST_QUEUES; i++) {
        pthread_join(ids[i], NULL);
    }
    for (uint32_t i = 0; i < MOST_QUEUES; i++) {
        host_release(&shared[i]);
        host->checksum += shared[i].checksum;
    }
}

static void work_on_new_device(const char *scene, uint32_t dispatches) {
    Host other;
    if (!host_open(&other, scene, 0)) {
        fail(scene, "cannot open a second device");
    }
    work(&other, dispatches);
    host_close(&other);
}

// A second instance and device come and go while the first ones are in use.
static void devices(Host *host) {
    work(host, 1);
    work_on_new_device(host->scene, 2);
    work(host, 4);
}

static void wait_for(const Host *host, pid_t child) {
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
        fail(host->scene, "its child failed");
    }
}

static void fork_and_exec(Host *host) {
    work(host, 1);
    pid_t child = fork();
    if (child == 0) {
        execl("/proc/self/exe", "host", "child", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    wait_for(host, child);
    work(host, 2);
}

static void child_work(Host *host) {
    work(host, 4);
}

// The child inherits all that a layer has noted and not yet written.
static void fork_alone(Host *host) {
    work(host, 1);
    pid_t child = fork();
    if (child == 0) {
        work_on_new_device(host->scene, 4);
        _exit(EXIT_SUCCESS);
    }
    wait_for(host, child);
    work(host, 2);
}

static void work_before_the_end(Host *host) {
    work(host, 3);
    host_check(host);
    printf("%s %08x\n", host->scene, host->checksum);
}

static void exit_early(Host *host) {
    work_before_the_end(host);
    exit((int)host->numbers[0]);
}

static void crash(Host *host) {
    work_before_the_end(host);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGSEGV, SIG_DFL); // in place of a sanitizer's handler
    raise(SIGSEGV);
}

static void wait_for_signal(Host *host) {
    signal(SIGINT, SIG_DFL); // a shell's background jobs ignore it
    work_before_the_end(host);
    pause();
}

const Scene process_scenes[] = {
    {"threads", threads},
    {"devices", devices},
    {"exec", fork_and_exec},
    {"fork", fork_alone},
    {"child", child_work, 0, "is what `exec` starts"},
    {"exit", exit_early, 0, "[STATUS]  destroys nothing first"},
    {"crash", crash, 0, "ends by SIGSEGV"},
    {"wait", wait_for_signal, 0, "prints its checksum, then waits for Ctrl-C"},
    {0},
};
