#include "gpu/unknown_needs.h"

#include "base/text.h"
#include "gpu/feature_table.h"
#include "spirv/names.h"
#include "spirv/requirements.h"

static bool is_in_table(uint32_t need, const char *spirv_extension) {
    for (size_t row = 0; row < feature_count; row++) {
        if (feature_table[row].need == need &&
            text_equal(feature_table[row].spirv_extension, spirv_extension)) {
            return true;
        }
    }
    return false;
}

static const char *for_newer_headers(Arena *arena, const char *extension) {
    return arena_format(
        arena, "%s (the Vulkan headers of this build, 1.%u.%u, lack it; build unswitch with current ones)",
        extension, VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE), VK_HEADER_VERSION);
}

static const char *describe_capability(Arena *arena, uint32_t capability, const StringList *extensions) {
    const char *extension = feature_of_newer_headers(capability, NULL);
    if (extension) {
        return for_newer_headers(arena, extension);
    }
    const char *name = spirv_capability_name(arena, capability);
    if (capability_has_name(capability)) {
        return arena_format(arena, "the capability %s", name);
    }
    return extensions->count ? arena_format(arena, "%s (of %s)", name, text_list(arena, extensions, "or"))
                             : name;
}

StringList unknown_needs(Arena *arena, const uint32_t *capabilities, size_t count,
                         const StringList *extensions) {
    enum { MAX_LISTED = 32 };
    StringList unknown = {0};
    for (size_t i = 0; i < count && unknown.count < MAX_LISTED; i++) {
        const char *words = capabilities[i] < NEED_STATISTICS && is_in_table(capabilities[i], NULL)
                                ? NULL
                                : describe_capability(arena, capabilities[i], extensions);
        if (words && !text_list_has(&unknown, words)) {
            LIST_ADD(arena, &unknown, words);
        }
    }
    // Other extensions come with a capability, which says what to enable.
    LIST_EACH (const char *, declared, extensions) {
        const char *extension = feature_of_newer_headers(NEED_SPIRV_EXTENSION, *declared);
        if (extension && !is_in_table(NEED_SPIRV_EXTENSION, *declared)) {
            LIST_ADD(arena, &unknown, for_newer_headers(arena, extension));
        }
    }
    return unknown;
}
