#include "model/kernel_name.h"

#include <string.h>

#include "base/os.h"

static bool is_plain(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// Each run of other characters becomes one underscore, unless it is at an end.
static void make_stem(const char *text, char stem[KERNEL_STEM_BYTES]) {
    size_t length = 0;
    for (const char *c = text; c && *c && length + 2 < KERNEL_STEM_BYTES; c++) {
        if (is_plain(*c) && length && !is_plain(c[-1])) {
            stem[length++] = '_';
        }
        if (is_plain(*c)) {
            stem[length++] = *c;
        }
    }
    stem[length] = '\0';
}

KernelName kernel_name_of(const char *debug_name, const char *entry, uint64_t hash) {
    KernelName name = {0};
    make_stem(debug_name, name.stem);
    if (!name.stem[0] && entry && strcmp(entry, "main") != 0) {
        make_stem(entry, name.stem);
    }
    snprintf(name.full, sizeof name.full, "%s-%06x", name.stem[0] ? name.stem : "kernel",
             (unsigned)(hash >> 40));
    return name;
}

bool kernel_name_matches(const char *glob, const char *debug_name, const char *entry, uint64_t hash) {
    KernelName name = kernel_name_of(debug_name, entry, hash);
    return os_glob_matches(glob, name.full) || os_glob_matches(glob, name.stem) ||
           (debug_name && os_glob_matches(glob, debug_name));
}
