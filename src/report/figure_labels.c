#include "report/figure_labels.h"

#include <string.h>

static StringList filtered(Arena *arena, const StringList *parts, const StringList *others, bool among_them) {
    StringList kept = {0};
    LIST_EACH (const char *const, part, parts) {
        if (text_list_has(others, *part) == among_them) {
            LIST_ADD(arena, &kept, *part);
        }
    }
    return kept;
}

const char *label_without(Arena *arena, const char *name, const StringList *shared) {
    if (!shared->count || !strchr(name, ',')) {
        return name;
    }
    StringList parts = text_split(arena, name, ',');
    StringList kept = filtered(arena, &parts, shared, false);
    return text_join(arena, &kept, ",");
}

StringList labels_shared_parts(Arena *arena, const StringList *names) {
    StringList shared = {0};
    bool is_first = true;
    LIST_EACH (const char *const, name, names) {
        if (strchr(*name, ',')) {
            StringList parts = text_split(arena, *name, ',');
            shared = is_first ? parts : filtered(arena, &shared, &parts, true);
            is_first = false;
        }
    }
    StringList labels = {0};
    for (size_t i = 0; shared.count && i < names->count; i++) {
        const char *label = label_without(arena, names->items[i], &shared);
        if (!*label || text_list_has(&labels, label)) {
            return (StringList){0};
        }
        LIST_ADD(arena, &labels, label);
    }
    return shared;
}
