#include "tune/paste.h"

#include "base/text.h"
#include "model/format.h"

typedef struct {
    const TuneAxis *axis;
    const char *value;
} Chosen;

typedef LIST(Chosen) Choices;

static Choices choices_for(Arena *arena, const TuneSpace *space, const Params *values, OptionId option) {
    Choices choices = {0};
    LIST_EACH (const TuneAxis, axis, &space->axes) {
        const Param *param = axis->fixed_by == option ? params_find(values, axis->name) : NULL;
        if (param) {
            LIST_ADD(arena, &choices, (Chosen){axis, param_format_value(arena, param)});
        }
    }
    return choices;
}

static void add_flags(Arena *arena, OptionId option, const Choices *choices, StringList *flags) {
    StringList pairs = {0};
    LIST_EACH (const Chosen, chosen, choices) {
        LIST_ADD(arena, &pairs,
                 option == OPTION_SUBGROUP_SIZE
                     ? chosen->value
                     : arena_format(arena, "%s=%s", chosen->axis->source.given.key, chosen->value));
    }
    if (option_table[option].syntax == SYNTAX_PAIRS) {
        const char *joined = text_join(arena, &pairs, ",");
        pairs = (StringList){0};
        LIST_ADD(arena, &pairs, joined);
    }
    LIST_EACH (const char *, pair, &pairs) {
        LIST_ADD(arena, flags, option_table[option].flag);
        LIST_ADD(arena, flags, *pair);
    }
}

static const char *yaml_word(Arena *arena, const char *text) {
    if (*text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-")]) {
        return text;
    }
    Text quoted = {.arena = arena};
    for (; *text; text++) {
        text_add(&quoted, *text == '\'' ? "%c'" : "%c", *text);
    }
    return arena_format(arena, "'%s'", text_string(&quoted));
}

static const char *yaml_entry(Arena *arena, const char *key, const char *value) {
    return arena_format(arena, "%s: %s", yaml_word(arena, key), yaml_word(arena, value));
}

// The file's entries with the chosen values in their places, and then the keys that it lacks. Null where the
// file sets several members in one entry, or has one that is no pair.
static const char *line_of(Arena *arena, const TuneSpace *space, OptionId option, const Choices *choices) {
    if (option == OPTION_SUBGROUP_SIZE) {
        return yaml_entry(arena, option_key(option), choices->items->value);
    }
    StringList entries = {0};
    bool *is_placed = ARENA_NEW(arena, bool, choices->count);
    LIST_EACH (const OptionValue, given, &space->loaded->options.option_list) {
        if (given->option != option || given->origin.layer != LAYER_FILE) {
            continue;
        }
        if (!given->key || !given->value) {
            return NULL;
        }
        const char *value = given->value;
        for (size_t i = 0; i < choices->count; i++) {
            if (space_names_axis(arena, &choices->items[i].axis->source, given)) {
                if (text_split_list(arena, given->value).count > 1) {
                    return NULL;
                }
                value = choices->items[i].value;
                is_placed[i] = true;
            }
        }
        LIST_ADD(arena, &entries, yaml_entry(arena, given->key, value));
    }
    for (size_t i = 0; i < choices->count; i++) {
        const Chosen *chosen = &choices->items[i];
        if (!is_placed[i]) {
            LIST_ADD(arena, &entries, yaml_entry(arena, chosen->axis->source.given.key, chosen->value));
        }
    }
    return arena_format(arena, "%s: {%s}", option_key(option), text_join(arena, &entries, ", "));
}

const char *tune_paste(Arena *arena, const TuneSpace *space, const Params *values) {
    const OptionValue *tuned = option_last(&space->loaded->options.option_list, OPTION_TUNE);
    bool has_lines = tuned && tuned->origin.layer == LAYER_FILE;
    StringList lines = {0};
    StringList flags = {0};
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        Choices choices = choices_for(arena, space, values, option);
        if (choices.count) {
            const char *line = line_of(arena, space, option, &choices);
            has_lines &= line != NULL;
            LIST_ADD(arena, &lines, line);
            add_flags(arena, option, &choices, &flags);
        }
    }
    return !flags.count ? NULL : has_lines ? text_join(arena, &lines, "\n") : format_command(arena, &flags);
}
