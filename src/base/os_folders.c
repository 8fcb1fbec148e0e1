// Moving and removing whole folders.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): the name that asks glibc for POSIX
#include "base/os.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool os_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool os_rename(const char *from, const char *to, Error *error) {
    return rename(from, to) == 0 ||
           FAIL(error, EXIT_BAD_INPUT, "cannot move %s to %s: %s", from, to, strerror(errno));
}

bool os_link(const char *from, const char *to) {
    return link(from, to) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void os_remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void os_remove_if_empty(const char *path) {
    rmdir(path);
}

bool os_on_one_volume(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev;
}

const char *os_make_unique_folder(Arena *arena, const char *start, Error *error) {
    const char *path = mkdtemp(arena_format(arena, "%sXXXXXX", start));
    if (!path) {
        error_set(error, EXIT_BAD_INPUT, "cannot make the folder %sXXXXXX: %s", start, strerror(errno));
    }
    return path;
}
