#include "options/option_list.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "case/words.h"

bool recipe_add_value(Arena *arena, Recipe *recipe, Given given, Error *error) {
    if (!*given.value && given.option != OPTION_DEFINE) {
        return REFUSE(error, &given, "the value is empty");
    }
    const char *choices = option_table[given.option].choices;
    StringList names = choices ? words_split(arena, choices, ' ') : (StringList){0};
    if (choices && !text_list_has(&names, given.value)) {
        return REFUSE(error, &given, "'%s' is not one of %s%s", given.value, words_list(arena, &names, "or"),
                      words_suggest(arena, given.value, &names));
    }
    LIST_ADD(arena, recipe, given);
    return true;
}

static bool add_pair(Arena *arena, Recipe *recipe, Given given, Error *error) {
    const char *pair = given.value;
    given.key = words_cut(arena, pair, '=', &given.value);
    if (given.option == OPTION_DEFINE && *given.key) {
        LIST_ADD(arena, recipe, given);
        return true;
    }
    if (!*given.key || !given.value) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: expected %s, not '%s'", given.origin.place,
                    option_table[given.option].argument, pair);
    }
    return recipe_add_value(arena, recipe, given, error);
}

static bool add_pairs(Arena *arena, Recipe *recipe, Given given, Error *error) {
    StringList items = words_split(arena, given.value, ',');
    for (size_t first = 0, end = 1; first < items.count; first = end++) {
        while (end < items.count && !strchr(items.items[end], '=')) {
            end++;
        }
        given.value = text_join(arena, &(StringList){items.items + first, end - first}, ",");
        bool by_position = given.option == OPTION_PUSH && !strchr(given.value, '=');
        if (!(by_position ? recipe_add_value : add_pair)(arena, recipe, given, error)) {
            return false;
        }
    }
    return true;
}

static bool add_words(Arena *arena, Recipe *recipe, Given given, Error *error) {
    StringList words = words_split(arena, given.value, ',');
    LIST_EACH (const char *, word, &words) {
        given.value = *word;
        if (!recipe_add_value(arena, recipe, given, error)) {
            return false;
        }
    }
    return true;
}

bool recipe_add(Arena *arena, Recipe *recipe, OptionId option, const char *argument, Origin origin,
                Error *error) {
    Given given = {.option = option, .value = argument, .origin = origin};
    bool on = false;
    switch (option_table[option].syntax) {
    case SYNTAX_SWITCH:
        if (!words_to_bool(argument, &on)) {
            return REFUSE(error, &given, "expected true or false, not '%s'", argument);
        }
        given.value = on ? "true" : "false";
        return recipe_add_value(arena, recipe, given, error);
    case SYNTAX_WORDS:
        return add_words(arena, recipe, given, error);
    case SYNTAX_PAIR:
        return add_pair(arena, recipe, given, error);
    case SYNTAX_PAIRS:
        return add_pairs(arena, recipe, given, error);
    default:
        return recipe_add_value(arena, recipe, given, error);
    }
}

Recipe recipe_join(Arena *arena, const Recipe *under, const Recipe *over) {
    Recipe joined = {ARENA_NEW(arena, Given, under->count + over->count),
                     .capacity = under->count + over->count};
    LIST_EACH (const Given, given, under) {
        joined.items[joined.count++] = *given;
    }
    LIST_EACH (const Given, given, over) {
        joined.items[joined.count++] = *given;
    }
    return joined;
}

const Given *recipe_last(const Recipe *recipe, OptionId option) {
    for (size_t i = recipe->count; i-- > 0;) {
        if (recipe->items[i].option == option) {
            return &recipe->items[i];
        }
    }
    return NULL;
}

const char *recipe_text(const Recipe *recipe, OptionId option) {
    const Given *given = recipe_last(recipe, option);
    return given ? given->value : NULL;
}

bool recipe_is_on(const Recipe *recipe, OptionId option) {
    return text_equal(recipe_text(recipe, option), "true");
}

static Recipe select_from(Arena *arena, const Recipe *recipe, OptionId option, Layer weakest) {
    Recipe selected = {0};
    LIST_EACH (const Given, given, recipe) {
        if (given->option == option && given->origin.layer >= weakest) {
            LIST_ADD(arena, &selected, *given);
        }
    }
    return selected;
}

Recipe recipe_all(Arena *arena, const Recipe *recipe, OptionId option) {
    return select_from(arena, recipe, option, LAYER_FILE);
}

Recipe recipe_top(Arena *arena, const Recipe *recipe, OptionId option) {
    const Given *last = recipe_last(recipe, option);
    return select_from(arena, recipe, option, last ? last->origin.layer : LAYER_FILE);
}

bool given_repeats(const Given *later, const Given *earlier) {
    // The values of one argument share the very string of their place.
    return later->origin.layer == earlier->origin.layer &&
           (later->origin.layer != LAYER_FLAGS || later->origin.place == earlier->origin.place);
}

bool given_fixes_a_value(const Given *given) {
    return given->option == OPTION_SPEC || given->option == OPTION_PUSH || given->option == OPTION_UNIFORM;
}

const char *given_path(Arena *arena, const Given *given, const char *path) {
    const char *home = getenv("HOME");
    if (home && path[0] == '~' && path[1] == '/') {
        return arena_format(arena, "%s%s", home, path + 1);
    }
    return given->origin.folder && path[0] != '/' ? arena_format(arena, "%s%s", given->origin.folder, path)
                                                  : path;
}

static const char *why_not_found(const Given *given, const char *path) {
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

void given_explain_path(const Given *given, const char *path, Error *error) {
    Arena arena = {0};
    const char *cause = os_file_stamp(given_path(&arena, given, path)) ? NULL : why_not_found(given, path);
    if (cause) {
        error_set(error, error->status, "%s\n%s", arena_string(&arena, error->message), cause);
    }
    arena_free(&arena);
}

void given_blame(const Given *given, Error *error) {
    error_prefix(error, "%s%s%s: ", given->origin.place, given->key ? " " : "", given->key ? given->key : "");
}
