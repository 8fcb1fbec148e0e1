#include "source/file_cache.h"

#include "base/os.h"
#include "base/text.h"
#include "source/glsl.h"
#include "spirv/read.h"
#include "spirv/validate.h"

static const CachedFile *find(const CachedFiles *list, const char *key) {
    LIST_EACH (const CachedFile, entry, list) {
        if (text_equal(entry->key, key)) {
            return entry;
        }
    }
    return NULL;
}

bool file_cache_module(FileCache *files, const char *path, const OptionList *option_list, ShaderCode *code,
                       Error *error) {
    Arena scratch = {0};
    const char *key = source_identity(&scratch, path, option_list);
    const CachedFile *known = find(&files->modules, key);
    key = known ? NULL : arena_string(files->arena, key);
    arena_free(&scratch);
    if (known) {
        *code = known->code;
        return true;
    }
    if (files->watch) {
        source_watch(files->watch, path, option_list);
    }
    if (!source_load(files->arena, path, option_list, code, error)) {
        return false;
    }
    if (!spirv_validate(*code, error)) {
        return FAIL_AT(error, "%s: ", path);
    }
    LIST_ADD(files->arena, &files->modules, (CachedFile){key, .code = *code});
    return true;
}

bool file_cache_data(FileCache *files, const char *path, size_t limit, Bytes *bytes, Error *error) {
    enum { LARGE_BYTES = 1 << 20 };
    const CachedFile *known = find(&files->data, path);
    known = known ? known : find(&files->large, path);
    if (known) {
        *bytes = known->bytes;
        return true;
    }
    watchlist_add(files->watch, path);
    bool is_large = os_file_size(path) > LARGE_BYTES;
    Arena *arena = is_large ? &files->large_arena : files->arena;
    if (!os_read_file(arena, path, limit, bytes, error)) {
        return false;
    }
    CachedFiles *list = is_large ? &files->large : &files->data;
    LIST_ADD(arena, list, (CachedFile){arena_string(arena, path), *bytes});
    return true;
}

void file_cache_release(FileCache *files) {
    arena_free(&files->large_arena);
    files->large = (CachedFiles){0};
}
