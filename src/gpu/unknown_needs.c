#include "gpu/unknown_needs.h"

#include "base/text.h"
#include "gpu/feature_table.h"
#include "spirv/names.h"
#include "spirv/requirements.h"

enum { MAX_LISTED = 32 };

static bool is_in_table(uint32_t need, const char *spirv_extension) {
    for (size_t row = 0; row < feature_count; row++) {
        if (feature_table[row].need == need &&
            text_equal(feature_table[row].spirv_extension, spirv_extension)) {
            return true;
        }
    }
    return false;
}

static void add_once(Arena *arena, StringList *unknown, const char *words) {
    if (!text_list_has(unknown, words)) {
        LIST_ADD(arena, unknown, words);
    }
}

StringList unknown_needs(Arena *arena, const uint32_t *capabilities, size_t count,
                         const StringList *extensions) {
    StringList unknown = {0};
    for (size_t i = 0; i < count && unknown.count < MAX_LISTED; i++) {
        if (capabilities[i] >= NEED_STATISTICS || !is_in_table(capabilities[i], NULL)) {
            const char *name = spirv_capability_name(arena, capabilities[i]);
            add_once(arena, &unknown,
                     capability_has_name(capabilities[i]) ? arena_format(arena, "the capability %s", name)
                                                          : name);
        }
    }
    for (size_t i = 0; i < extensions->count && unknown.count < MAX_LISTED; i++) {
        if (!is_in_table(NEED_SPIRV_EXTENSION, extensions->items[i])) {
            add_once(arena, &unknown, arena_format(arena, "the extension %.200s", extensions->items[i]));
        }
    }
    return unknown;
}
