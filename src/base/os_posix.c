#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX and realpath
#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#include <sys/socket.h>
#endif
#ifdef __APPLE__
#define st_mtim st_mtimespec
extern char **environ;
#endif

#include "base/random.h"
#include "base/text.h"

static const char *own_program;

void os_start(const char *program) {
    own_program = program;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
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

bool os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

unsigned os_terminal_columns(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void os_catch_interrupts(bool caught) {
    struct sigaction action = {.sa_handler = caught ? note_interrupt : SIG_DFL, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool os_interrupted(void) {
    return interrupted;
}

// Returns how many bytes came before the end of the file. errno is 0 unless a fault came first.
static size_t read_fully(int descriptor, void *data, size_t size) {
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

static bool write_fully(int descriptor, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool read_open_file(Arena *arena, int descriptor, size_t limit, Bytes *contents) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return false;
    }
    // A pipe states no size, so the room grows until a read falls short of it.
    size_t room = (size_t)status.st_size + 1;
    *contents = (Bytes){.size = room - 1 > limit ? room - 1 : 0};
    while (contents->size <= limit) {
        uint8_t *data = arena_alloc(arena, room + 1, 1);
        if (contents->size) {
            memcpy(data, contents->data, contents->size);
        }
        contents->data = data;
        contents->size += read_fully(descriptor, data + contents->size, room - contents->size);
        if (contents->size < room) {
            return errno == 0;
        }
        room = MIN_OF(2 * room + 65536, limit + 1);
    }
    return true;
}

bool os_read_file(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && read_open_file(arena, descriptor, MIN_OF(limit, SIZE_MAX / 4), contents);
    int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (!ok) {
        return FAIL(error, EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(cause));
    }
    return contents->size <= limit ||
           FAIL(error, EXIT_BAD_INPUT, "%s is larger than the limit of %s", path, text_size(arena, limit));
}

uint64_t os_file_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    uint64_t modified = (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
    return random_at(random_at(modified, (uint64_t)status.st_size), status.st_ino) | 1U;
}

uint64_t os_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

struct OsFile {
    Arena arena;
    const char *path;
    const char *target; // the path with links followed, so that a link stays one
    char *neighbour;    // null when the path is a device or a pipe, which is written directly
    int descriptor;
};

static bool cannot_write(const char *path, Error *error) {
    return FAIL(error, EXIT_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
}

static bool open_neighbour(OsFile *file, const struct stat *existing) {
    char *resolved = realpath(file->path, NULL);
    file->target = arena_string(&file->arena, resolved ? resolved : file->path);
    free(resolved);
    char *neighbour = arena_format(&file->arena, "%s.XXXXXX", file->target);
    file->descriptor = mkstemp(neighbour);
    if (file->descriptor < 0) {
        return false;
    }
    file->neighbour = neighbour;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(file->descriptor, existing ? existing->st_mode & 0777 : 0666 & ~mask);
    return true;
}

OsFile *os_file_create(const char *path, Error *error) {
    Arena arena = {0};
    OsFile *file = ARENA_NEW(&arena, OsFile, 1);
    *file = (OsFile){.path = arena_string(&arena, path), .descriptor = -1};
    file->arena = arena;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else if (!exists || access(path, W_OK) == 0) {
        open_neighbour(file, exists ? &status : NULL);
    }
    if (file->descriptor < 0) {
        cannot_write(path, error);
        os_file_discard(file);
        return NULL;
    }
    return file;
}

bool os_file_write(OsFile *file, const void *data, size_t size, Error *error) {
    return write_fully(file->descriptor, data, size) || cannot_write(file->path, error);
}

bool os_file_commit(OsFile *file, Error *error) {
    bool ok = !file->neighbour ||
              (fsync(file->descriptor) == 0 && rename(file->neighbour, file->target) == 0) ||
              cannot_write(file->path, error);
    if (ok) {
        file->neighbour = NULL;
    }
    os_file_discard(file);
    return ok;
}

void os_file_discard(OsFile *file) {
    if (!file) {
        return;
    }
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    if (file->neighbour) {
        unlink(file->neighbour);
    }
    Arena arena = file->arena;
    arena_free(&arena);
}

bool os_write_file(const char *path, const void *data, size_t size, Error *error) {
    OsFile *file = os_file_create(path, error);
    if (!file || !os_file_write(file, data, size, error)) {
        os_file_discard(file);
        return false;
    }
    return os_file_commit(file, error);
}

bool os_check_writable(const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) {
        return true; // opening and closing it would end its reader's input
    }
    OsFile *file = os_file_create(path, error);
    bool writable = file != NULL;
    os_file_discard(file);
    return writable;
}

bool os_write_stdout(const void *data, size_t size, Error *error) {
    return (fflush(stdout) == 0 && write_fully(STDOUT_FILENO, data, size)) ||
           cannot_write("standard output", error);
}

bool os_make_folders(const char *path, Error *error) {
    Arena arena = {0};
    char *partial = arena_format(&arena, "%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); slash && ok; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        struct stat status;
        ok = (stat(partial, &status) == 0 && S_ISDIR(status.st_mode)) || mkdir(partial, 0777) == 0 ||
             FAIL(error, EXIT_BAD_INPUT, "cannot make the folder %s: %s", partial, strerror(errno));
        *slash = '/';
    }
    arena_free(&arena);
    return ok;
}

const char *os_make_temporary_folder(Arena *arena, Error *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *path = mkdtemp(arena_format(arena, "%s/unswitch-XXXXXX", parent));
    if (!path) {
        error_set(error, EXIT_BAD_INPUT, "cannot make a folder in %s: %s; set TMPDIR to a writable folder",
                  parent, strerror(errno));
    }
    return path;
}

void os_remove_temporary_folder(const char *path) {
    DIR *folder = opendir(path);
    if (folder) {
        for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
            unlinkat(dirfd(folder), entry->d_name, 0);
        }
        closedir(folder);
    }
    rmdir(path);
}

static bool open_pipe(int ends[2], Error *error) {
    if (pipe(ends) != 0) {
        return FAIL(error, EXIT_BAD_INPUT, "cannot open a pipe: %s", strerror(errno));
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

static bool is_readable(int descriptor, unsigned wait_ms) {
    struct pollfd request = {.fd = descriptor, .events = POLLIN};
    return poll(&request, 1, (int)wait_ms) > 0;
}

// A process that is stuck in a GPU's kernel driver can outlast even SIGKILL, and is then left behind.
static int wait_for_process(pid_t process, bool kill_it) {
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

// False when the time ran out first.
static bool collect_output(int descriptor, double timeout_s, Text *output) {
    enum { KEPT_OUTPUT = 1 << 20 };
    for (uint64_t start = os_now_ns(); (double)(os_now_ns() - start) < timeout_s * 1e9;) {
        if (is_readable(descriptor, 100)) {
            char chunk[4096];
            ssize_t count = read(descriptor, chunk, sizeof chunk);
            if (count <= 0) {
                return true;
            }
            text_add_bytes(output, chunk, output->length < KEPT_OUTPUT ? (size_t)count : 0);
        }
    }
    return false;
}

bool os_run(Arena *arena, const char *const *arguments, double timeout_s, OsRun *run, Error *error) {
    int ends[2];
    if (!open_pipe(ends, error)) {
        return false;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    char *const *writable = NULL; // POSIX promises not to write through it
    memcpy(&writable, &arguments, sizeof writable);
    pid_t process = 0;
    int cause = posix_spawnp(&process, arguments[0], &actions, NULL, writable, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    Text output = {.arena = arena};
    bool in_time = cause == 0 && collect_output(ends[0], timeout_s, &output);
    close(ends[0]);
    if (cause != 0) {
        return FAIL(error, EXIT_BAD_INPUT, "cannot run %s: %s", arguments[0], strerror(cause));
    }
    *run = (OsRun){.succeeded = wait_for_process(process, !in_time) == 0, .output = text_string(&output)};
    return in_time || FAIL(error, EXIT_BAD_INPUT, "%s was still running after %g s", arguments[0], timeout_s);
}

static char worker_flag[] = "--worker";

bool os_worker_start(OsWorker *worker, Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return FAIL(error, EXIT_DEVICE_FAILED, "cannot open a socket: %s", strerror(errno));
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    char name[] = "unswitch";
    char channel[16];
    snprintf(channel, sizeof channel, "%d", ends[1]);
    // The link still leads to this very program after a build has replaced its file.
    const char *program = access("/proc/self/exe", X_OK) == 0 ? "/proc/self/exe" : own_program;
    pid_t process = 0;
    int cause =
        posix_spawnp(&process, program, NULL, NULL, (char *[]){name, worker_flag, channel, NULL}, environ);
    close(ends[1]);
    if (cause != 0) {
        close(ends[0]);
        return FAIL(error, EXIT_DEVICE_FAILED, "cannot start a process: %s", strerror(cause));
    }
    *worker = (OsWorker){.process = process, .channel = ends[0]};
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
    fcntl(parent->channel, F_SETFD, FD_CLOEXEC);
    dup2(STDERR_FILENO, STDOUT_FILENO); // what a driver prints must not end up among the results
    return true;
}

bool os_worker_send(OsWorker *to, char kind, const void *data, size_t size) {
    uint64_t header = (uint64_t)size << 8 | (uint8_t)kind;
    return write_fully(to->channel, &header, sizeof header) && write_fully(to->channel, data, size);
}

OsReceipt os_worker_receive(OsWorker *worker, unsigned wait_ms, Arena *arena, char *kind, Bytes *message) {
    if (!is_readable(worker->channel, wait_ms)) {
        return OS_QUIET;
    }
    uint64_t header = 0;
    if (read_fully(worker->channel, &header, sizeof header) != sizeof header) {
        return OS_CLOSED;
    }
    size_t size = header >> 8;
    uint8_t *data = arena_alloc(arena, size + 1, 1);
    *kind = (char)(header & 0x7f);
    *message = (Bytes){data, size};
    return read_fully(worker->channel, data, size) == size ? OS_RECEIVED : OS_CLOSED;
}

OsEnding os_worker_finish(OsWorker *worker, bool kill_it, Arena *arena) {
    int status = wait_for_process(worker->process, kill_it);
    close(worker->channel);
    if (WIFSIGNALED(status)) {
        return (OsEnding){WTERMSIG(status) == SIGKILL ? OS_KILLED : OS_CRASHED,
                          arena_string(arena, strsignal(WTERMSIG(status)))};
    }
    return (OsEnding){status == 0 ? OS_ENDED_WELL : OS_CRASHED,
                      arena_format(arena, "exit status %d", WEXITSTATUS(status))};
}
