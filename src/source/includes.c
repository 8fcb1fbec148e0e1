#include "source/includes.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "spirv/read.h"

StringList include_folders(Arena *arena, const OptionList *option_list) {
    StringList folders = {0};
    for (int layer = LAYER_VARIANT; layer >= LAYER_FILE; layer--) {
        LIST_EACH (const OptionValue, given, option_list) {
            if (given->option == OPTION_INCLUDE && (int)given->origin.layer == layer) {
                LIST_ADD(arena, &folders, option_value_path(arena, given, given->value));
            }
        }
    }
    return folders;
}

// The name in `#include "name"` or `#include <name>`, or null for any other line.
static const char *included_name(Arena *arena, const char *line) {
    if (*line != '#') {
        return NULL;
    }
    line += 1 + strspn(line + 1, " \t");
    const char *open = text_starts_with(line, "include") ? strpbrk(line, "\"<") : NULL;
    return open ? arena_copy(arena, open + 1, strcspn(open + 1, "\">")) : NULL;
}

// `visited` has real paths, which ends a cycle of includes whose spellings keep growing.
static void watch_with_includes(Arena *arena, Watchlist *list, const char *path, const StringList *folders,
                                StringList *visited) {
    watchlist_add(list, path);
    const char *home = os_real_path(arena, path_folder(arena, path));
    const char *place = arena_format(arena, "%s/%s", home, path_file_name(path));
    Bytes file;
    Error ignored;
    if (text_list_has(visited, place) || !os_file_id(path).exists || // a pipe can be read only once
        !os_read_file(arena, path, SPIRV_MAX_BYTES, &file, &ignored) || spirv_is_module(file)) {
        return;
    }
    LIST_ADD(arena, visited, place);
    // glslang also looks beside each of the files that led here.
    StringList searched = {0};
    LIST_ADD(arena, &searched, path_folder(arena, path));
    LIST_EACH (const char *, folder, folders) {
        if (!text_list_has(&searched, *folder)) {
            LIST_ADD(arena, &searched, *folder);
        }
    }
    StringList lines = text_split(arena, (const char *)file.data, '\n');
    LIST_EACH (const char *, line, &lines) {
        const char *name = included_name(arena, *line);
        for (size_t i = 0; name && i < searched.count; i++) {
            const char *folder = *name == '/' ? "" : searched.items[i];
            const char *slash = *folder && !text_ends_with(folder, "/") ? "/" : "";
            watch_with_includes(arena, list, arena_format(arena, "%s%s%s", folder, slash, name), &searched,
                                visited);
        }
    }
}

void includes_watch(Watchlist *list, const char *path, const StringList *folders) {
    Arena arena = {0};
    watch_with_includes(&arena, list, path, folders, &(StringList){0});
    arena_free(&arena);
}
