#include "source/file_cache.h"

#include "base/os.h"
#include "base/text.h"
#include "source/glsl.h"
#include "source/includes.h"
#include "spirv/read.h"
#include "spirv/validate.h"

bool file_cache_module(FileCache *files, const char *path, const OptionList *option_list, ShaderCode *code,
                       Error *error) {
    Arena scratch = {0};
    const char *key = source_identity(&scratch, path, option_list);
    const CachedFile *known = NULL;
    LIST_EACH (const CachedFile, entry, &files->modules) {
        known = text_equal(entry->key, key) ? entry : known;
    }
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

bool file_cache_data(FileCache *files, const char *path, Bytes *bytes, Error *error) {
    LIST_EACH (const CachedFile, entry, &files->data) {
        if (text_equal(entry->key, path)) {
            *bytes = entry->bytes;
            return true;
        }
    }
    watchlist_add(files->watch, path);
    if (!os_read_file(files->arena, path, MAX_DATA_FILE_BYTES, bytes, error)) {
        return false;
    }
    LIST_ADD(files->arena, &files->data, (CachedFile){arena_string(files->arena, path), *bytes});
    return true;
}
