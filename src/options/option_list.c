#include "options/option_list.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"

bool option_list_add_value(Arena *arena, OptionList *option_list, OptionValue given, Error *error) {
    if (!*given.value && given.option != OPTION_DEFINE) {
        return REFUSE(error, &given, "the value is empty");
    }
    StringList names = option_choices(arena, given.option, ALL_COMMANDS);
    if (names.count && !text_list_has(&names, given.value)) {
        return REFUSE(error, &given, "'%s' is not one of %s%s", given.value, text_list(arena, &names, "or"),
                      text_suggest(arena, given.value, &names));
    }
    LIST_ADD(arena, option_list, given);
    return true;
}

static bool add_pair(Arena *arena, OptionList *option_list, OptionValue given, Error *error) {
    const char *pair = given.value;
    given.key = text_cut(arena, pair, '=', &given.value);
    if (given.option == OPTION_DEFINE && *given.key) {
        LIST_ADD(arena, option_list, given);
        return true;
    }
    if (!*given.key || !given.value) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: expected %s, not '%s'", given.origin.place,
                    option_table[given.option].argument, pair);
    }
    return option_list_add_value(arena, option_list, given, error);
}

// "n=4" has, and the comparisons "n==4" and "n<=4" have not.
static bool has_key(const char *item) {
    const char *sign = item + strcspn(item, "=<>!");
    return sign[0] == '=' && sign[1] != '=';
}

static bool add_pairs(Arena *arena, OptionList *option_list, OptionValue given, Error *error) {
    StringList items = text_split_list(arena, given.value);
    for (size_t first = 0, end = 1; first < items.count; first = end++) {
        while (end < items.count && !has_key(items.items[end])) {
            end++;
        }
        given.value = text_join(arena, &(StringList){items.items + first, end - first}, ",");
        bool by_position = given.option == OPTION_PUSH && !has_key(given.value);
        if (!(by_position ? option_list_add_value : add_pair)(arena, option_list, given, error)) {
            return false;
        }
    }
    return true;
}

static bool add_words(Arena *arena, OptionList *option_list, OptionValue given, Error *error) {
    StringList words = text_split_list(arena, given.value);
    LIST_EACH (const char *, word, &words) {
        given.value = *word;
        if (!option_list_add_value(arena, option_list, given, error)) {
            return false;
        }
    }
    return true;
}

bool option_list_add(Arena *arena, OptionList *option_list, OptionId option, const char *argument,
                     Origin origin, Error *error) {
    OptionValue given = {.option = option, .value = argument, .origin = origin};
    bool on = false;
    switch (option_table[option].syntax) {
    case SYNTAX_SWITCH:
        if (!text_to_bool(argument, &on)) {
            return REFUSE(error, &given, "expected true or false, not '%s'", argument);
        }
        given.value = on ? "true" : "false";
        return option_list_add_value(arena, option_list, given, error);
    case SYNTAX_WORDS:
        return add_words(arena, option_list, given, error);
    case SYNTAX_PAIR:
        return add_pair(arena, option_list, given, error);
    case SYNTAX_PAIRS:
        return add_pairs(arena, option_list, given, error);
    default:
        return option_list_add_value(arena, option_list, given, error);
    }
}

OptionList option_list_join(Arena *arena, const OptionList *under, const OptionList *over) {
    OptionList joined = {ARENA_NEW(arena, OptionValue, under->count + over->count),
                         .capacity = under->count + over->count};
    for (size_t low = 0, high = 0; joined.count < joined.capacity;) {
        bool is_under = high == over->count || (low < under->count && under->items[low].origin.layer <=
                                                                          over->items[high].origin.layer);
        joined.items[joined.count++] = is_under ? under->items[low++] : over->items[high++];
    }
    return joined;
}

const OptionValue *option_last(const OptionList *option_list, OptionId option) {
    for (size_t i = option_list->count; i-- > 0;) {
        if (option_list->items[i].option == option) {
            return &option_list->items[i];
        }
    }
    return NULL;
}

const OptionValue *option_named(const OptionList *option_list, OptionId option, const char *name) {
    for (size_t i = option_list->count; i-- > 0;) {
        if (option_list->items[i].option == option && text_equal(option_list->items[i].key, name)) {
            return &option_list->items[i];
        }
    }
    return NULL;
}

const char *option_text(const OptionList *option_list, OptionId option) {
    const OptionValue *given = option_last(option_list, option);
    return given ? given->value : NULL;
}

bool option_is_on(const OptionList *option_list, OptionId option) {
    return text_equal(option_text(option_list, option), "true");
}

static OptionList select_from(Arena *arena, const OptionList *option_list, OptionId option, Layer weakest) {
    OptionList selected = {0};
    LIST_EACH (const OptionValue, given, option_list) {
        if (given->option == option && given->origin.layer >= weakest) {
            LIST_ADD(arena, &selected, *given);
        }
    }
    return selected;
}

OptionList option_all(Arena *arena, const OptionList *option_list, OptionId option) {
    return select_from(arena, option_list, option, LAYER_FILE);
}

OptionList option_top(Arena *arena, const OptionList *option_list, OptionId option) {
    const OptionValue *last = option_last(option_list, option);
    return select_from(arena, option_list, option, last ? last->origin.layer : LAYER_FILE);
}

bool option_value_repeats(const OptionValue *later, const OptionValue *earlier) {
    // The values of one argument share the very string of their place.
    return later->origin.layer == earlier->origin.layer &&
           (later->origin.layer != LAYER_FLAGS || later->origin.place == earlier->origin.place);
}

bool option_value_fixes_a_value(const OptionValue *given) {
    return given->option == OPTION_SPEC || given->option == OPTION_PUSH || given->option == OPTION_UNIFORM;
}

bool option_value_sets_a_key(const OptionValue *given) {
    return option_value_fixes_a_value(given) ||
           (given->origin.layer >= LAYER_SERIES && given->option != OPTION_LET &&
            given->option != OPTION_DEFINE);
}

const char *option_value_path(Arena *arena, const OptionValue *given, const char *path) {
    return path_from(arena, given->origin.folder, path);
}

static const char *why_not_found(const OptionValue *given, const char *path) {
    if (os_file_stamp(path)) {
        return "A path in a case starts from the case's folder, not from the current one.";
    }
    if (strchr(path, '\\')) {
        return "Write a path with /, not with \\.";
    }
    bool is_operand = given->option == OPTION_SHADER && given->origin.layer == LAYER_FLAGS;
    return is_operand && (!strchr(path, '.') || strchr(path, '='))
               ? "It was taken for a shader. A flag's values go between commas, with no spaces."
               : NULL;
}

void option_value_explain_path(const OptionValue *given, const char *path, Error *error) {
    Arena arena = {0};
    const char *cause =
        os_file_stamp(option_value_path(&arena, given, path)) ? NULL : why_not_found(given, path);
    if (cause) {
        error_set(error, error->status, "%s\n%s", arena_string(&arena, error->message), cause);
    }
    arena_free(&arena);
}

void option_value_blame(const OptionValue *given, Error *error) {
    error_prefix(error, "%s%s%s: ", given->origin.place, given->key ? " " : "", given->key ? given->key : "");
}
