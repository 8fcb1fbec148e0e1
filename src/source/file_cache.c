#include "source/file_cache.h"

#include "base/os.h"
#include "base/text.h"
#include "source/glsl.h"
#include "spirv/read.h"

bool library_module(Library *library, const char *path, const Recipe *recipe, ShaderCode *code,
                    Error *error) {
    Arena scratch = {0};
    const char *key = source_identity(&scratch, path, recipe);
    const LibraryEntry *known = NULL;
    LIST_EACH (const LibraryEntry, entry, &library->modules) {
        known = text_equal(entry->key, key) ? entry : known;
    }
    key = known ? NULL : arena_string(library->arena, key);
    arena_free(&scratch);
    if (known) {
        *code = known->code;
        return true;
    }
    if (library->watch) {
        source_watch(library->watch, path, recipe);
    }
    if (!source_load(library->arena, path, recipe, code, error)) {
        return false;
    }
    if (!spirv_validate(*code, error)) {
        return FAIL_AT(error, "%s: ", path);
    }
    LIST_ADD(library->arena, &library->modules, (LibraryEntry){key, .code = *code});
    return true;
}

bool library_data(Library *library, const char *path, Bytes *bytes, Error *error) {
    LIST_EACH (const LibraryEntry, entry, &library->data) {
        if (text_equal(entry->key, path)) {
            *bytes = entry->bytes;
            return true;
        }
    }
    watchlist_add(library->watch, path);
    if (!os_read_file(library->arena, path, MAX_DATA_FILE_BYTES, bytes, error)) {
        return false;
    }
    LIST_ADD(library->arena, &library->data, (LibraryEntry){arena_string(library->arena, path), *bytes});
    return true;
}
