// Running a program in this one's place, as `time` does.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os_posix.h"

static const int passed_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

static volatile sig_atomic_t running_process;
static volatile sig_atomic_t signals_seen; // a bit for each number

// The terminal sends its signals to both processes, and they come from no process.
static void pass_on(int number, siginfo_t *info, void *context) {
    (void)context;
    int saved = errno;
    signals_seen |= 1 << number;
    if (running_process && (number == SIGHUP || (info->si_pid && info->si_pid != running_process))) {
        kill(running_process, number);
    }
    errno = saved;
}

static bool names_same_variable(const char *a, const char *b) {
    size_t length = strcspn(a, "=");
    return length == strcspn(b, "=") && memcmp(a, b, length) == 0;
}

char **posix_changed_environment(Arena *arena, const StringList *changes) {
    LIST(char *) variables = {0};
    for (char **variable = environ; *variable; variable++) {
        bool is_changed = false;
        LIST_EACH (const char *, change, changes) {
            is_changed |= names_same_variable(*variable, *change);
        }
        if (!is_changed) {
            LIST_ADD(arena, &variables, *variable);
        }
    }
    LIST_EACH (const char *, change, changes) {
        if (strchr(*change, '=')) {
            LIST_ADD(arena, &variables, arena_string(arena, *change));
        }
    }
    LIST_ADD(arena, &variables, NULL);
    return variables.items;
}

// Returns an errno.
static int start(const StringList *command, const StringList *changes, pid_t *process) {
    Arena arena = {0};
    char **arguments = ARENA_NEW(&arena, char *, command->count + 1);
    for (size_t i = 0; i < command->count; i++) {
        arguments[i] = arena_string(&arena, command->items[i]);
    }
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE); // which os_start ignores
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int cause = posix_spawnp(process, command->items[0], NULL, &attributes, arguments,
                             posix_changed_environment(&arena, changes));
    posix_spawnattr_destroy(&attributes);
    arena_free(&arena);
    return cause;
}

bool os_run_attached(const StringList *command, const StringList *changes, OsExit *ending, Error *error) {
    sigset_t passed;
    sigset_t mask_before;
    sigemptyset(&passed);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++) {
        sigaddset(&passed, passed_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &passed, &mask_before); // until there is a process to pass them to
    signal(SIGCHLD, SIG_DFL);                      // or its status would be lost
    uint64_t start_ns = os_now_ns();
    pid_t process = 0;
    int cause = start(command, changes, &process);
    if (cause != 0) {
        sigprocmask(SIG_SETMASK, &mask_before, NULL);
        bool was_searched = cause == ENOENT && !strchr(command->items[0], '/');
        return FAIL(error, EXIT_BAD_INPUT, "cannot run %s: %s", command->items[0],
                    was_searched
                        ? "it is in no folder of PATH; for one in this folder, put ./ before its name"
                        : strerror(cause));
    }
    running_process = process;
    signals_seen = 0;
    struct sigaction before[COUNT_OF(passed_signals)];
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++) {
        sigaction(passed_signals[i], &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO},
                  &before[i]);
    }
    sigprocmask(SIG_UNBLOCK, &passed, NULL);
    int status = posix_wait_for(process, false);
    running_process = 0;
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    bool was_interrupted = false;
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++) {
        int each = passed_signals[i];
        bool asks_to_stop =
            each != SIGUSR1 && each != SIGUSR2 && before[i].sa_handler != SIG_IGN; // as by nohup
        was_interrupted |= asks_to_stop && signals_seen >> each & 1;
        sigaction(each, &before[i], NULL);
    }
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    *ending = (OsExit){number ? 128 + number : WEXITSTATUS(status), number, os_now_ns() - start_ns,
                       was_interrupted};
    return true;
}

const char *os_exit_text(Arena *arena, OsExit ending) {
    return ending.signal ? arena_format(arena, "was ended by a signal (%s)", strsignal(ending.signal))
                         : arena_format(arena, "exited with status %d", ending.status);
}

void os_exit_as(OsExit ending) {
    fflush(NULL);
    if (ending.signal) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // ours would take the place of the program's
        signal(ending.signal, SIG_DFL);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        raise(ending.signal);
    }
    exit(ending.status);
}
