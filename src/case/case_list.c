#include "case/case_list.h"

#include "base/path.h"
#include "base/text.h"

// The file's stem, or its path where another has that stem. Neither depends on the order of the operands.
static bool name_case(Arena *arena, const StringList *paths, size_t index, const char **name, Error *error) {
    const char *path = paths->items[index];
    *name = path_stem(arena, path);
    for (size_t i = 0; i < paths->count; i++) {
        if (i != index && text_equal(paths->items[i], path)) {
            return FAIL(error, EXIT_BAD_INPUT, "%s is given twice", path);
        }
        if (i != index && text_equal(path_stem(arena, paths->items[i]), path_stem(arena, path))) {
            *name = path;
        }
    }
    return true;
}

static void put_name_first(Arena *arena, Case *loaded, const char *name) {
    loaded->name = name;
    LIST_EACH (ShapeEntry, shape, &loaded->shapes) {
        Params params = {0};
        LIST_ADD(arena, &params, (Param){PARAM_CASE, name});
        LIST_EACH (const Param, param, &shape->params) {
            LIST_ADD(arena, &params, *param);
        }
        shape->params = params;
    }
}

// In words, and the same for two cases that ask for the same.
static const char *setting_of(Arena *arena, const Case *loaded, OptionId option) {
    OptionList given = option_top(arena, &loaded->options.option_list, option);
    bool is_path =
        option == OPTION_DUMP || option == OPTION_ISA || option == OPTION_OUTPUT || option == OPTION_PLOTS;
    StringList values = {0};
    LIST_EACH (const OptionValue, value, &given) {
        LIST_ADD(arena, &values, is_path ? option_value_path(arena, value, value->value) : value->value);
    }
    return values.count                                   ? text_join(arena, &values, ", ")
           : option_table[option].syntax == SYNTAX_SWITCH ? "false"
                                                          : "left out";
}

static bool check_same_settings(Arena *arena, const Case *first, const Case *other, Error *error) {
    for (OptionId option = OPTION_DUMP; option < OPTION_COUNT; option++) {
        const char *ours = setting_of(arena, first, option);
        const char *theirs = setting_of(arena, other, option);
        bool may_differ =
            option == OPTION_EVICT || option == OPTION_OTHER_WORK ||
            (option == OPTION_QUEUE && first->options.settings.queue && other->options.settings.queue);
        if (!may_differ && !text_equal(ours, theirs)) {
            return FAIL(
                error, EXIT_BAD_INPUT,
                "`%s` is %s in %s and %s in %s, but one run has one; choose with %s, or run them apart",
                option_key(option), ours, first->options.operands.items[0], theirs,
                other->options.operands.items[0], option_table[option].flag);
        }
    }
    return true;
}

static bool add_one_of_several(Arena *arena, const Options *options, size_t index, FileCache *files,
                               CaseList *list, Error *error) {
    Options own = *options;
    own.operands = (StringList){&options->operands.items[index], 1};
    const char *name = NULL;
    Case loaded;
    if (!case_file_is_named(own.operands.items[0])) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is no case file; a shader can stand beside one case, but not beside several",
                    own.operands.items[0]);
    }
    if (!name_case(arena, &options->operands, index, &name, error)) {
        return false;
    }
    if (!case_load(arena, &own, files, &loaded, error)) {
        return text_starts_with(error->message, own.operands.items[0])
                   ? false
                   : FAIL_AT(error, "for %s, ", own.operands.items[0]);
    }
    put_name_first(arena, &loaded, name);
    LIST_ADD(arena, &list->cases, loaded);
    return check_same_settings(arena, list->cases.items, &loaded, error);
}

// Where the cases differ, each one's parameters say what it has, since a result has one set of settings.
static void settle_own_settings(Arena *arena, CaseList *list) {
    Settings *shared = &list->options.settings;
    bool queues_differ = false;
    LIST_EACH (const Case, loaded, &list->cases) {
        shared->evict &= loaded->options.settings.evict;
        if (loaded->options.settings.other_work_bytes != shared->other_work_bytes) {
            shared->other_work_bytes = 0;
        }
        queues_differ |= loaded->options.settings.queue != shared->queue;
    }
    LIST_EACH (Case, loaded, &list->cases) {
        loaded->own_queue = queues_differ ? loaded->options.settings.queue : QUEUE_ANY;
        loaded->own_eviction = loaded->options.settings.evict && !shared->evict;
        loaded->own_other_work = shared->other_work_bytes ? 0 : loaded->options.settings.other_work_bytes;
        LIST_EACH (ShapeEntry, shape, &loaded->shapes) {
            if (loaded->own_queue) {
                LIST_ADD(arena, &shape->params, (Param){"queue", queue_name(loaded->own_queue)});
            }
            if (loaded->own_eviction || (loaded->own_other_work && !shared->evict)) {
                LIST_ADD(arena, &shape->params, (Param){"cache", "cold"});
            }
        }
    }
}

bool case_list_load(Arena *arena, const Options *options, FileCache *files, CaseList *list, Error *error) {
    *list = (CaseList){*options};
    size_t case_files = 0;
    LIST_EACH (const char *, operand, &options->operands) {
        case_files += case_file_is_named(*operand);
    }
    bool ok = true;
    for (size_t i = 0; ok && case_files > 1 && i < options->operands.count; i++) {
        ok = add_one_of_several(arena, options, i, files, list, error);
    }
    if (case_files <= 1) {
        Case loaded;
        ok = case_load(arena, options, files, &loaded, error);
        LIST_ADD(arena, &list->cases, loaded);
    }
    list->options = list->cases.count ? list->cases.items[0].options : *options;
    list->options.operands = options->operands;
    if (ok) {
        settle_own_settings(arena, list);
    }
    return ok;
}

size_t case_list_shape_count(const CaseList *list) {
    size_t count = 0;
    LIST_EACH (const Case, loaded, &list->cases) {
        count += loaded->shapes.count;
    }
    return count;
}
