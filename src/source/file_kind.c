#include "source/file_kind.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "spirv/read.h"

enum { HEAD_BYTES = 65536 }; // room for a licence before #version

static bool is_named_as_source(const char *path) {
    static const char *const endings[] = {".comp",  ".glsl",  ".vert",  ".frag", ".geom",  ".tesc",
                                          ".tese",  ".mesh",  ".task",  ".rgen", ".rint",  ".rahit",
                                          ".rchit", ".rmiss", ".rcall", ".hlsl", ".hlsli", ".slang",
                                          ".wgsl",  ".metal", ".spvasm"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (path_has_ending(path, endings[i])) {
            return true;
        }
    }
    return false;
}

static bool opens_with_version(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\xef\xbb\xbf"); // and a byte-order mark
        const char *closer = text_starts_with(text, "//") ? "\n" : text_starts_with(text, "/*") ? "*/" : NULL;
        const char *end = closer ? strstr(text + 2, closer) : NULL;
        if (!end) {
            return *text == '#' && text_starts_with(text + 1 + strspn(text + 1, " \t"), "version");
        }
        text = end + strlen(closer);
    }
}

FileKind file_kind(const char *path) {
    if (os_file_size(path) == 0) {
        return FILE_NOTHING;
    }
    Arena arena = {0};
    Bytes head = os_read_head(&arena, path, HEAD_BYTES);
    bool is_source =
        is_named_as_source(os_real_path(&arena, path)) || opens_with_version((const char *)head.data);
    FileKind kind = spirv_is_module(head) ? FILE_MODULE : is_source ? FILE_SHADER_SOURCE : FILE_OTHER;
    arena_free(&arena);
    return kind;
}
