#include "case/member_lookup.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "model/scalar_parse.h"

#define BY_BYTES "@OFFSET/STRIDE=TYPE:FILL"

// The members that a key would name if it were spelled in full as `path`.
typedef struct {
    const char *path;
    BufferLayout layout;
    bool clashes; // two declarations have the path, for other bytes or types
} Reading;

typedef LIST(Reading) Readings;

static const char *without_brackets(Arena *arena, const char *name) {
    Text path = {.arena = arena};
    for (; *name; name++) {
        bool is_brackets = text_starts_with(name, "[]");
        text_add_bytes(&path, name, !is_brackets);
        name += is_brackets;
    }
    return text_string(&path);
}

// The path up to the end of `key`; null unless that stands in it between dots.
static const char *path_through(Arena *arena, const char *path, const char *key) {
    size_t length = strlen(key);
    for (const char *at = strstr(path, key); length && at; at = strstr(at + 1, key)) {
        if ((at == path || at[-1] == '.') && (!at[length] || at[length] == '.')) {
            return text_trim(arena, path, (size_t)(at - path) + length);
        }
    }
    return NULL;
}

static void add_to_reading(Arena *arena, Readings *readings, const char *path, const BufferMember *member) {
    size_t i = 0;
    while (i < readings->count && !text_equal(readings->items[i].path, path)) {
        i++;
    }
    if (i == readings->count) {
        LIST_ADD(arena, readings, (Reading){path});
    }
    Reading *reading = &readings->items[i];
    LIST_EACH (const BufferMember, known, &reading->layout.members) {
        if (text_equal(known->name, member->name)) {
            reading->clashes |= !members_match(known, member);
            return;
        }
    }
    LIST_ADD(arena, &reading->layout.members, *member);
}

static bool refuse_unknown(Arena *arena, const BufferMembers *declared, const char *key, Error *error) {
    StringList known = {0};
    LIST_EACH (const BufferMember, member, declared) {
        const char *label = arena_format(arena, "%s (%s @%" PRIu64 ")", without_brackets(arena, member->name),
                                         scalar_type_name(member->type), member->offset);
        if (!text_list_has(&known, label)) {
            LIST_ADD(arena, &known, label);
        }
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "there is no member %s; the shader declares %s. For other bytes, write " BY_BYTES, key,
                known.count ? text_list(arena, &known, "and") : "none there");
}

bool members_find(Arena *arena, const BufferMembers *declared, const char *key, BufferMembers *found,
                  Error *error) {
    Scalar offset = {0};
    if (*key == '@' && !scalar_parse(key + 1, SCALAR_U64, &offset, error)) {
        return FAIL_AT(error, "the offset ");
    }
    const char *wanted = without_brackets(arena, key);
    Readings readings = {0};
    LIST_EACH (const BufferMember, member, declared) {
        const char *path = without_brackets(arena, member->name);
        path = *key != '@' ? path_through(arena, path, wanted) : member->offset == offset.bits ? path : NULL;
        if (path) {
            add_to_reading(arena, &readings, path, member);
        }
    }
    if (!readings.count) {
        return refuse_unknown(arena, declared, key, error);
    }
    StringList paths = {0};
    bool agree = true;
    LIST_EACH (const Reading, reading, &readings) {
        if (reading->clashes) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "blocks on this binding disagree on what %s is; write " BY_BYTES, key);
        }
        *found = reading->layout.members;
        if (text_equal(reading->path, wanted)) {
            return true;
        }
        agree &= buffer_layouts_match(&reading->layout, &readings.items[0].layout);
        LIST_ADD(arena, &paths, reading->path);
    }
    return agree || FAIL(error, EXIT_BAD_INPUT, "%s names more than one member; write %s", key,
                         text_list(arena, &paths, "or"));
}
