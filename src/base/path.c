#include "base/path.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const char *path_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_file_name(path);
    const char *dot = strrchr(name, '.');
    return arena_copy(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

bool path_has_ending(const char *path, const char *ending) {
    return strlen(path) >= strlen(ending) &&
           text_equal_any_case(path + strlen(path) - strlen(ending), ending);
}

const char *path_folder(Arena *arena, const char *path) {
    return arena_copy(arena, path, (size_t)(path_file_name(path) - path));
}

const char *path_from(Arena *arena, const char *folder, const char *path) {
    const char *home = getenv("HOME");
    if (home && path[0] == '~' && path[1] == '/') {
        return arena_format(arena, "%s%s", home, path + 1);
    }
    return folder && path[0] != '/' ? arena_format(arena, "%s%s", folder, path) : path;
}

const char *path_in(Arena *arena, const char *folder, const char *path) {
    return arena_format(arena, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", path);
}

bool path_stays_inside(const char *path) {
    return path[0] != '/' && !text_starts_with(path, "../") && !strstr(path, "/../");
}
