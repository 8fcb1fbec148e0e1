// Running another program.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os_posix.h"
#include "base/text.h"

static bool open_pipe(int ends[2], Error *error) {
    if (pipe(ends) != 0) {
        return FAIL(error, EXIT_BAD_INPUT, "cannot open a pipe: %s", strerror(errno));
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

// In a process group of its own, so that what a wrapper script starts can be ended with it. Returns an errno.
static int start(const char *const *arguments, int output, pid_t *process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    char *const *writable = NULL; // POSIX promises not to write through it
    memcpy(&writable, &arguments, sizeof writable);
    int cause = posix_spawnp(process, arguments[0], &actions, &attributes, writable, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

// It is not yet waited for, so its number cannot go to another process.
static bool has_ended(pid_t process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// False when the time ran out, or a signal came, before the program ended.
static bool follow(pid_t process, int descriptor, double timeout_s, Text *output) {
    enum { KEPT_OUTPUT = 1 << 20 };
    bool is_open = true;
    for (uint64_t start_ns = os_now_ns();
         (double)(os_now_ns() - start_ns) < timeout_s * 1e9 && !posix_signal_is_waiting();) {
        if (is_open && posix_is_readable(descriptor, 50)) {
            char chunk[4096];
            ssize_t count = read(descriptor, chunk, sizeof chunk);
            is_open = count > 0;
            text_add_bytes(output, chunk, is_open && output->length < KEPT_OUTPUT ? (size_t)count : 0);
        } else if (!is_open) {
            if (has_ended(process)) {
                return true;
            }
            os_sleep_ms(1);
        }
    }
    return false;
}

// It is asked first, so that it can remove temporary files of its own.
static void end_group(pid_t process) {
    kill(-process, SIGTERM);
    for (int polls = 0; polls < 100 && !has_ended(process); polls++) {
        os_sleep_ms(5);
    }
    kill(-process, SIGKILL);
}

bool os_run(Arena *arena, const char *const *arguments, double timeout_s, OsRun *run, Error *error) {
    int ends[2];
    if (!open_pipe(ends, error)) {
        return false;
    }
    posix_hold_signals();
    pid_t process = 0;
    int cause = start(arguments, ends[1], &process);
    close(ends[1]);
    bool ended = false;
    if (cause == 0) {
        Text output = {.arena = arena};
        ended = follow(process, ends[0], timeout_s, &output);
        if (!ended) {
            end_group(process);
        }
        *run = (OsRun){.succeeded = posix_wait_for(process, !ended) == 0, .output = text_string(&output)};
    }
    close(ends[0]);
    bool interrupted = posix_signal_is_waiting();
    posix_release_signals();
    if (cause != 0) {
        return FAIL(error, EXIT_BAD_INPUT, "cannot run %s: %s", arguments[0], strerror(cause));
    }
    if (interrupted) {
        return FAIL(error, EXIT_INTERRUPTED, "interrupted while running %s", arguments[0]);
    }
    return ended || FAIL(error, EXIT_BAD_INPUT, "%s was still running after %g s", arguments[0], timeout_s);
}
