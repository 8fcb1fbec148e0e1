// Files and folders.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os_posix.h"
#include "base/path.h"
#include "base/random.h"
#include "base/text.h"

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
        contents->size += posix_read_fully(descriptor, data + contents->size, room - contents->size);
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

Bytes os_read_head(Arena *arena, const char *path, size_t size) {
    uint8_t *data = arena_alloc(arena, size + 1, 1);
    Bytes head = {data};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        head.size = posix_read_fully(descriptor, data, size);
        close(descriptor);
    }
    return head;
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

OsFileId os_file_id(const char *path) {
    struct stat status;
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return is_regular ? (OsFileId){true, (uint64_t)status.st_dev, status.st_ino} : (OsFileId){0};
}

const char *os_real_path(Arena *arena, const char *path) {
    const char *real = path[0] == '/' ? "/" : ".";
    StringList steps = {0};
    for (const char *step = path; *step; step += strspn(step, "/")) {
        size_t length = strcspn(step, "/");
        LIST_ADD(arena, &steps, arena_copy(arena, step, length));
        step += length;
    }
    size_t missing = 0; // how many steps at the end of `real` do not exist
    LIST_EACH (const char *, step, &steps) {
        if (missing && text_equal(*step, "..")) {
            real = arena_copy(arena, real, (size_t)(strrchr(real, '/') - real));
            missing--;
        } else if (!text_equal(*step, ".")) {
            real = arena_format(arena, "%s/%s", real, *step);
            char *resolved = realpath(real, NULL);
            real = resolved ? arena_string(arena, resolved) : real;
            missing += !resolved;
            free(resolved);
        }
    }
    return real;
}

StringList os_list_folder(Arena *arena, const char *path) {
    StringList names = {0};
    DIR *folder = opendir(path);
    if (folder) {
        for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
            if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..")) {
                LIST_ADD(arena, &names, arena_string(arena, entry->d_name));
            }
        }
        closedir(folder);
    }
    return names;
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

static void open_neighbour(OsFile *file, const struct stat *existing) {
    char *resolved = realpath(file->path, NULL);
    file->target = arena_string(&file->arena, resolved ? resolved : file->path);
    free(resolved);
    unsigned long long unique = random_at(os_now_ns(), (uint64_t)getpid());
    char *neighbour =
        arena_format(&file->arena, "%s.unswitch-%016llx", path_folder(&file->arena, file->target), unique);
    posix_announce_temporary(neighbour);
    posix_hold_signals();
    file->descriptor = open(neighbour, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, existing ? 0600 : 0666);
    if (file->descriptor < 0) {
        posix_release_signals();
        return;
    }
    file->neighbour = neighbour;
    if (existing) {
        fchmod(file->descriptor, existing->st_mode & 0777);
    }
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
    } else if (exists ? access(path, W_OK) == 0 : errno == ENOENT) {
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
    return posix_write_fully(file->descriptor, data, size) || cannot_write(file->path, error);
}

bool os_file_commit(OsFile *file, Error *error) {
    bool ok = !file->neighbour ||
              (fsync(file->descriptor) == 0 && rename(file->neighbour, file->target) == 0) ||
              cannot_write(file->path, error);
    if (ok && file->neighbour) {
        file->neighbour = NULL;
        posix_release_signals();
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
        posix_release_signals();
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

bool os_write_stream(FILE *stream, const void *data, size_t size, Error *error) {
    return (fflush(stream) == 0 && posix_write_fully(fileno(stream), data, size)) ||
           cannot_write(stream == stdout ? "standard output" : "standard error", error);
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
    posix_hold_signals();
    char *path = mkdtemp(arena_format(arena, "%s/unswitch-XXXXXX", parent));
    if (!path) {
        error_set(error, EXIT_BAD_INPUT, "cannot make a folder in %s: %s; set TMPDIR to a writable folder",
                  parent, strerror(errno));
        posix_release_signals();
    }
    return path;
}

void os_remove_temporary_folder(const char *path) {
    Arena arena = {0};
    StringList names = os_list_folder(&arena, path);
    LIST_EACH (const char *, name, &names) {
        unlink(arena_format(&arena, "%s/%s", path, *name));
    }
    rmdir(path);
    arena_free(&arena);
    posix_release_signals();
}
