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
    const char *open = strncmp(line, "include", strlen("include")) == 0 ? strpbrk(line, "\"<") : NULL;
    return open ? arena_copy(arena, open + 1, strcspn(open + 1, "\">")) : NULL;
}

static void watch_with_includes(Arena *arena, Watchlist *list, const char *path, const StringList *folders) {
    Bytes file;
    Error ignored;
    if (!watchlist_add(list, path) || !os_read_file(arena, path, SPIRV_MAX_BYTES, &file, &ignored) ||
        spirv_is_module(file)) {
        return;
    }
    int folder_length = (int)(path_file_name(path) - path);
    StringList lines = text_split(arena, (const char *)file.data, '\n');
    LIST_EACH (const char *, line, &lines) {
        const char *name = included_name(arena, *line);
        if (!name) {
            continue;
        }
        watch_with_includes(arena, list,
                            arena_format(arena, "%.*s%s", *name == '/' ? 0 : folder_length, path, name),
                            folders);
        LIST_EACH (const char *, folder, folders) {
            watch_with_includes(arena, list, arena_format(arena, "%s/%s", *folder, name), folders);
        }
    }
}

void source_watch(Watchlist *list, const char *path, const OptionList *option_list) {
    Arena arena = {0};
    StringList folders = include_folders(&arena, option_list);
    watch_with_includes(&arena, list, path, &folders);
    arena_free(&arena);
}
