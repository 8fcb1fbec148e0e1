// The signals that ask the process to end.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <signal.h>

#include "base/os_posix.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static volatile sig_atomic_t interrupted;
static unsigned holds;
static sigset_t mask_before_holds;

static void note_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void os_catch_interrupts(bool caught) {
    struct sigaction action = {.sa_handler = caught ? note_interrupt : SIG_DFL, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (!is_ignored(SIGHUP)) { // under nohup, the run goes on
        sigaction(SIGHUP, &action, NULL);
    }
}

bool os_interrupted(void) {
    return interrupted;
}

void posix_hold_signals(void) {
    if (holds++ > 0) {
        return;
    }
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaddset(&held, ending_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &mask_before_holds);
}

void posix_release_signals(void) {
    if (--holds == 0) {
        sigprocmask(SIG_SETMASK, &mask_before_holds, NULL);
    }
}

bool posix_signal_is_waiting(void) {
    sigset_t waiting;
    sigpending(&waiting);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        int number = ending_signals[i];
        if (sigismember(&waiting, number) && !sigismember(&mask_before_holds, number) &&
            !is_ignored(number)) {
            return true;
        }
    }
    return false;
}
