#include "measure/dump_names.h"

#include <string.h>

#include "base/text.h"

// Percent-encoded, so that two names never meet in one file and none leaves its folder or hides in it.
static const char *file_safe(Arena *arena, const char *name) {
    Text safe = {.arena = arena};
    for (const char *letter = name; *letter; letter++) {
        bool is_plain =
            (unsigned char)*letter >= ' ' && !strchr("/\\%", *letter) && (*letter != '.' || letter > name);
        text_add(&safe, is_plain ? "%c" : "%%%02X", (unsigned char)*letter);
    }
    return text_string(&safe);
}

const char *dump_folder_of(Arena *arena, const char *root, const Params *params) {
    return params->count ? arena_format(arena, "%s/%s", root, file_safe(arena, params_format(arena, params)))
                         : root;
}

const char *dump_file_name(Arena *arena, const char *variant, ResourceId id) {
    return arena_format(arena, "%s.%s.bin", file_safe(arena, variant),
                        id.name ? file_safe(arena, id.name)
                                : arena_format(arena, "%u.%u", id.slot.set, id.slot.binding));
}

const char *dump_picture_name(Arena *arena, const char *dump) {
    return arena_format(arena, "%.*s.png", (int)(strlen(dump) - strlen(".bin")), dump);
}

const char *dump_differences_name(Arena *arena, const char *dump) {
    return arena_format(arena, "%.*s.diff.png", (int)(strlen(dump) - strlen(".bin")), dump);
}

const char *dump_isa_name(Arena *arena, const char *variant, size_t pass) {
    return arena_format(arena, "%s%s" ISA_ENDING, file_safe(arena, variant),
                        pass ? arena_format(arena, ".%zu", pass) : "");
}
