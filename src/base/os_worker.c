// A worker process, and the channel to it.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <limits.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#endif

#include "base/os_posix.h"
#include "base/text.h"

static char worker_flag[] = "--worker";
static int channel_to_parent = -1;

enum { TEMPORARY_FILE = 0x7f }; // a kind of message that goes no further than this file

const char *os_own_program(Arena *arena) {
#ifdef __linux__
    static const char link[] = "/proc/self/exe";
    // Where the dynamic loader was run by hand, it has no base of its own, and the link leads to it.
    if (getauxval(AT_BASE) != 0 && access(link, X_OK) == 0) {
        // Valgrind answers with its guest. Once a build has replaced the file, only the link itself leads
        // here.
        char *path = ARENA_NEW(arena, char, PATH_MAX + 1);
        return readlink(link, path, PATH_MAX) > 0 && access(path, X_OK) == 0 ? path : link;
    }
#endif
    (void)arena;
    return posix_own_program();
}

bool os_library_is_loaded(const char *name) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    return library && dlclose(library) == 0;
}

void os_forbid_core_dumps(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

bool os_worker_start(OsWorker *worker, const StringList *changes, Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return FAIL(error, EXIT_DEVICE_FAILED, "cannot open a socket: %s", strerror(errno));
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    char name[] = "unswitch";
    char channel[16];
    snprintf(channel, sizeof channel, "%d", ends[1]);
    Arena arena = {0};
    const char *program = os_own_program(&arena);
    pid_t process = 0;
    FILE *errors = changes->count ? tmpfile() : NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (errors) {
        posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    }
    int cause = posix_spawnp(&process, program, &actions, NULL, (char *[]){name, worker_flag, channel, NULL},
                             posix_changed_environment(&arena, changes));
    posix_spawn_file_actions_destroy(&actions);
    arena_free(&arena);
    close(ends[1]);
    if (cause != 0) {
        close(ends[0]);
        if (errors) {
            fclose(errors);
        }
        return FAIL(error, EXIT_DEVICE_FAILED, "cannot start a process: %s", strerror(cause));
    }
    *worker = (OsWorker){.process = process, .channel = ends[0], .errors = errors};
    return true;
}

bool os_worker_attach(int count, char **arguments, OsWorker *parent) {
    if (count != 3 || strcmp(arguments[1], worker_flag) != 0) {
        return false;
    }
    *parent = (OsWorker){.channel = (int)strtol(arguments[2], NULL, 10)};
    struct stat status;
    if (fstat(parent->channel, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        return false;
    }
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, arguments[0]);
#endif
    signal(SIGINT, SIG_IGN);
    channel_to_parent = parent->channel;
    fcntl(parent->channel, F_SETFD, FD_CLOEXEC);
    dup2(STDERR_FILENO, STDOUT_FILENO); // what a driver prints must not end up among the results
    return true;
}

bool os_worker_send(OsWorker *to, char kind, const void *data, size_t size) {
    uint64_t header = (uint64_t)size << 8 | (uint8_t)kind;
    return posix_write_fully(to->channel, &header, sizeof header) &&
           posix_write_fully(to->channel, data, size);
}

void posix_announce_temporary(const char *path) {
    if (channel_to_parent >= 0) {
        os_worker_send(&(OsWorker){.channel = channel_to_parent}, TEMPORARY_FILE, path, strlen(path));
    }
}

static OsReceipt receive(OsWorker *worker, unsigned wait_ms, Arena *arena, char *kind, Bytes *message) {
    if (!posix_is_readable(worker->channel, wait_ms)) {
        return OS_QUIET;
    }
    uint64_t header = 0;
    if (posix_read_fully(worker->channel, &header, sizeof header) != sizeof header) {
        return OS_CLOSED;
    }
    size_t size = header >> 8;
    uint8_t *data = arena_alloc(arena, size + 1, 1);
    *kind = (char)(header & 0x7f);
    *message = (Bytes){data, size};
    return posix_read_fully(worker->channel, data, size) == size ? OS_RECEIVED : OS_CLOSED;
}

OsReceipt os_worker_receive(OsWorker *worker, unsigned wait_ms, Arena *arena, char *kind, Bytes *message) {
    OsReceipt receipt = receive(worker, wait_ms, arena, kind, message);
    while (receipt == OS_RECEIVED && *kind == TEMPORARY_FILE) {
        LIST_ADD(&worker->arena, &worker->temporary_files,
                 arena_copy(&worker->arena, message->data, message->size));
        receipt = receive(worker, wait_ms, arena, kind, message);
    }
    return receipt;
}

// The last of them may be named in a message that is still unread.
static void remove_temporary_files(OsWorker *worker) {
    fcntl(worker->channel, F_SETFL, O_NONBLOCK);
    char kind = 0;
    Bytes message = {0};
    while (os_worker_receive(worker, 0, &worker->arena, &kind, &message) == OS_RECEIVED) {
    }
    LIST_EACH (const char *, path, &worker->temporary_files) {
        unlink(*path);
    }
    arena_free(&worker->arena);
}

static const char *take_printed(OsWorker *worker, Arena *arena) {
    char end[2048];
    if (!worker->errors) {
        return NULL;
    }
    if (fseek(worker->errors, -(long)sizeof end, SEEK_END) != 0) {
        rewind(worker->errors);
    }
    size_t size = fread(end, 1, sizeof end, worker->errors);
    fclose(worker->errors);
    return size ? text_trim(arena, end, size) : NULL;
}

OsEnding os_worker_finish(OsWorker *worker, bool kill_it, Arena *arena) {
    int status = posix_wait_for(worker->process, kill_it);
    remove_temporary_files(worker);
    close(worker->channel);
    const char *printed = take_printed(worker, arena);
    if (WIFSIGNALED(status)) {
        return (OsEnding){WTERMSIG(status) == SIGKILL ? OS_KILLED : OS_CRASHED,
                          arena_string(arena, strsignal(WTERMSIG(status))), printed};
    }
    return (OsEnding){status == 0 ? OS_ENDED_WELL : OS_CRASHED,
                      arena_format(arena, "exit status %d", WEXITSTATUS(status)), printed};
}
