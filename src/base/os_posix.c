// Clocks, the terminal, and the loops around system calls that the other os_*.c files share.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <errno.h>
#include <fnmatch.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/os_posix.h"

static const char *own_program;

void os_start(const char *program) {
    own_program = program;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

const char *posix_own_program(void) {
    return own_program;
}

uint64_t os_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void os_sleep_ms(unsigned milliseconds) {
    poll(NULL, 0, (int)milliseconds);
}

void os_set_environment(const char *name, const char *value) {
    setenv(name, value, 1);
}

bool os_glob_matches(const char *glob, const char *text) {
    return fnmatch(glob, text, 0) == 0;
}

bool os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

unsigned os_terminal_columns(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

size_t posix_read_fully(int descriptor, void *data, size_t size) {
    size_t done = 0;
    while (done < size) {
        errno = 0;
        ssize_t count = read(descriptor, (char *)data + done, size - done);
        if (count <= 0 && errno != EINTR) {
            break;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return done;
}

bool posix_write_fully(int descriptor, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool posix_is_readable(int descriptor, unsigned wait_ms) {
    struct pollfd request = {.fd = descriptor, .events = POLLIN};
    return poll(&request, 1, (int)wait_ms) > 0;
}

// A process that is stuck in a GPU's kernel driver can outlast even SIGKILL, and is then left behind.
int posix_wait_for(int process, bool kill_it) {
    int status = -1;
    if (!kill_it) {
        while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
        }
        return status;
    }
    kill(process, SIGKILL);
    for (int polls = 0; polls < 400 && waitpid(process, &status, WNOHANG) == 0; polls++) {
        os_sleep_ms(5);
    }
    return status;
}
