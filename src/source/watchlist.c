#include "source/watchlist.h"

#include "base/os.h"
#include "base/text.h"

void watchlist_add(Watchlist *list, const char *path) {
    if (!list) {
        return;
    }
    LIST_EACH (const WatchedFile, file, &list->files) {
        if (text_equal(file->path, path)) {
            return;
        }
    }
    LIST_ADD(list->arena, &list->files, (WatchedFile){arena_string(list->arena, path), os_file_stamp(path)});
}

const char *watchlist_poll(Watchlist *list) {
    const char *changed = NULL;
    LIST_EACH (WatchedFile, file, &list->files) {
        uint64_t stamp = os_file_stamp(file->path);
        changed = !changed && stamp != file->stamp ? file->path : changed;
        file->stamp = stamp;
    }
    return changed;
}
