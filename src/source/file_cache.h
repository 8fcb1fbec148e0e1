// The files of one case. Each is read, compiled and validated once, however many variants and shapes use it.
#pragma once

#include "model/shader.h"
#include "options/option_list.h"
#include "source/watchlist.h"

#define MAX_DATA_FILE_BYTES ((size_t)16 << 30)

typedef struct {
    const char *key; // the path, and for a module how it was compiled
    Bytes bytes;
    ShaderCode code;
} CachedFile;

typedef LIST(CachedFile) CachedFiles;

// `FileCache files = {.arena = arena}` is empty. What it hands out lives in that arena, except for large
// files, which last until file_cache_release.
typedef struct {
    Arena *arena;
    CachedFiles modules, data;
    Watchlist *watch; // when set, gets every file that is asked for and its includes, readable or not
    Arena large_arena;
    CachedFiles large;
} FileCache;

bool file_cache_module(FileCache *files, const char *path, const OptionList *option_list, ShaderCode *code,
                       Error *error);
bool file_cache_data(FileCache *files, const char *path, size_t limit, Bytes *bytes, Error *error);

// Forgets the large files. They are regular ones, so whoever needs them next can read them again.
void file_cache_release(FileCache *files);
