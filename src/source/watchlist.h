// The files that a case depends on, each as it was just before it was read, so that no save is missed
// and no output takes the place of one.
#pragma once

#include "base/arena.h"

typedef struct {
    const char *path;
    uint64_t stamp;
} WatchedFile;

// `Watchlist list = {.arena = arena}` is empty.
typedef struct {
    Arena *arena;
    LIST(WatchedFile) files;
} Watchlist;

// The file need not exist yet. The list may be null.
void watchlist_add(Watchlist *list, const char *path);

// The path of a file that has changed since it was added or since the last call; else null.
const char *watchlist_poll(Watchlist *list);
