#include "options/command_line.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "model/scalar_parse.h"

enum { MAX_SECONDS = 1000000, MAX_JOBS = 1024, USUAL_TRIALS = 200, MAX_TRIALS = 20000 };

bool options_find_command(Arena *arena, const char *name, Command *command, Error *error) {
    StringList names = {0};
    for (Command each = 0; each < COMMAND_COUNT; each++) {
        if (text_equal(name, command_table[each].name)) {
            *command = each;
            return true;
        }
        LIST_ADD(arena, &names, command_table[each].name);
    }
    return FAIL(error, EXIT_BAD_INPUT, "unknown command '%s'%s\nThe first argument is one of %s.", name,
                text_suggest(arena, name, &names), text_list(arena, &names, "or"));
}

static bool refuse_for_command(Arena *arena, OptionId option, Command command, Error *error) {
    StringList takers = {0};
    for (Command each = 0; each < COMMAND_COUNT; each++) {
        if (option_is_for(option, each)) {
            LIST_ADD(arena, &takers, command_table[each].name);
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "%s is not an option of %s, but of %s", option_table[option].flag,
                command_table[command].name, text_list(arena, &takers, "and"));
}

static bool find_flag(Arena *arena, const char *flag, const char *typed, Command command, OptionId *option,
                      Error *error) {
    StringList flags = {0};
    for (OptionId each = 0; each < OPTION_COUNT; each++) {
        if (text_equal(flag, option_table[each].flag)) {
            *option = each;
            return option_is_for(each, command) || refuse_for_command(arena, each, command, error);
        }
        if (option_table[each].flag && option_is_for(each, command)) {
            LIST_ADD(arena, &flags, option_table[each].flag);
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "unknown option %s%s\n`unswitch help %s` lists the options.", typed,
                text_suggest(arena, typed, &flags), command_table[command].name);
}

// Reads the flag at arguments[*at], and steps over its value if that is the next argument.
static bool read_flag(Arena *arena, const StringList *arguments, size_t *at, Options *options, Error *error) {
    const char *argument = arguments->items[*at];
    const char *value = NULL;
    const char *typed = text_cut(arena, argument, '=', &value);
    const char *flag = typed;
    if (argument[1] != '-') {
        flag = arena_copy(arena, argument, 2);
        value = argument[2] ? argument + 2 + (argument[2] == '=') : NULL;
    }
    OptionId option = 0;
    if (!find_flag(arena, flag, typed, options->command, &option, error)) {
        return false;
    }
    const OptionInfo *info = &option_table[option];
    if (!value && info->syntax == SYNTAX_SWITCH) {
        value = "true";
    } else if (!value) {
        if (*at + 1 == arguments->count || strncmp(arguments->items[*at + 1], "--", 2) == 0) {
            return FAIL(error, EXIT_BAD_INPUT, "%s needs a value: %s %s", flag, flag, info->argument);
        }
        value = arguments->items[++*at];
    }
    return option_list_add(arena, &options->option_list, option, value, (Origin){flag, .layer = LAYER_FLAGS},
                           error);
}

static bool read_arguments(Arena *arena, const StringList *arguments, Options *options, Error *error) {
    const CommandInfo *command = &command_table[options->command];
    bool flags_ended = false;
    for (size_t at = 2; at < arguments->count; at++) {
        const char *argument = arguments->items[at];
        if (flags_ended && command->takes_program) {
            LIST_ADD(arena, &options->program, argument);
        } else if (flags_ended || argument[0] != '-' || !argument[1]) {
            if (command->takes_program && options->operands.count == command->max_operands) {
                return FAIL(error, EXIT_BAD_INPUT,
                            "unexpected argument '%s'; put -- before the program\nUsage: unswitch %s %s",
                            argument, command->name, command->operands);
            }
            LIST_ADD(arena, &options->operands, argument);
        } else if (text_equal(argument, "--")) {
            flags_ended = true;
        } else if (!read_flag(arena, arguments, &at, options, error)) {
            return false;
        }
    }
    if (command->takes_program && !options->program.count) {
        return FAIL(error, EXIT_BAD_INPUT, "the program to run is missing\nUsage: unswitch %s %s",
                    command->name, command->operands);
    }
    if (options->operands.count > command->max_operands) {
        return FAIL(error, EXIT_BAD_INPUT, "unexpected argument '%s'\nUsage: unswitch %s %s",
                    options->operands.items[command->max_operands], command->name, command->operands);
    }
    return options->operands.count >= command->min_operands ||
           FAIL(error, EXIT_BAD_INPUT, "an argument is missing\nUsage: unswitch %s %s", command->name,
                command->operands);
}

static bool has_flag(const StringList *arguments, const char *flag) {
    for (size_t at = 1; at < arguments->count && !text_equal(arguments->items[at], "--"); at++) {
        if (text_equal(arguments->items[at], flag)) {
            return true;
        }
    }
    return false;
}

bool options_parse(Arena *arena, size_t count, const char *const *arguments, Options *options, Error *error) {
    *options = (Options){.command = COMMAND_HELP};
    StringList *typed = &options->settings.command;
    for (size_t i = 0; i < count; i++) {
        LIST_ADD(arena, typed, i ? arguments[i] : "unswitch");
    }
    options->version = has_flag(typed, "--version");
    if (count < 2 || options->version) {
        return true;
    }
    if (has_flag(typed, "--help") || has_flag(typed, "-h")) {
        if (arguments[1][0] != '-') {
            LIST_ADD(arena, &options->operands, arguments[1]);
        }
        return true;
    }
    return options_find_command(arena, arguments[1], &options->command, error) &&
           read_arguments(arena, typed, options, error) && options_settle(arena, options, error);
}

// Leaves the default in `number` when the option is not given. The unit may follow the number.
static bool settle_number(Arena *arena, const OptionList *option_list, OptionId option, const char *unit,
                          double *number, Error *error) {
    const OptionValue *given = option_last(option_list, option);
    if (!given) {
        return true;
    }
    size_t length = strlen(given->value) - (text_ends_with(given->value, unit) ? strlen(unit) : 0);
    Scalar value;
    if (!scalar_parse(text_trim(arena, given->value, length), SCALAR_F64, &value, error)) {
        return REFUSE(error, given, "expected a number of %s, not '%s'",
                      option == OPTION_THRESHOLD ? "percent" : "seconds", given->value);
    }
    *number = scalar_to_double(value);
    if (option == OPTION_THRESHOLD) {
        return (*number >= 0 && isfinite(*number)) ||
               REFUSE(error, given, "%s is not a percentage of 0 or more", given->value);
    }
    return (*number > 0 && *number <= MAX_SECONDS) ||
           REFUSE(error, given, "%s is not above 0 and at most %d seconds", given->value, MAX_SECONDS);
}

// Leaves the default in `count` when the option is not given.
static bool settle_count(const OptionList *option_list, OptionId option, uint32_t most, uint32_t *count,
                         Error *error) {
    const OptionValue *given = option_last(option_list, option);
    Scalar value = {.bits = *count};
    if (given &&
        (!scalar_parse(given->value, SCALAR_U32, &value, error) || !value.bits || value.bits > most)) {
        return REFUSE(error, given, "expected a whole number from 1 to %u, not '%s'", most, given->value);
    }
    *count = (uint32_t)value.bits;
    return true;
}

static bool settle_other_work(const OptionList *option_list, uint64_t *bytes, Error *error) {
    const OptionValue *given = option_last(option_list, OPTION_OTHER_WORK);
    const OptionValue *evict = option_last(option_list, OPTION_EVICT);
    if (given &&
        (!text_to_size(given->value, bytes) || *bytes % OTHER_WORK_UNIT || *bytes > EVICTION_BYTES)) {
        return REFUSE(error, given, "expected whole mebibytes from 1M to 256M, or 0 for none, not '%s'",
                      given->value);
    }
    if (given && *bytes && option_is_on(option_list, OPTION_EVICT)) {
        *bytes = EVICTION_BYTES;
    } else if (given && evict && evict->origin.layer > given->origin.layer) {
        *bytes = 0; // --evict=false asks for warm caches, whichever key of a case cools them
    }
    return true;
}

static const char *settle_path(Arena *arena, const OptionList *option_list, OptionId option) {
    const OptionValue *given = option_last(option_list, option);
    return given ? option_value_path(arena, given, given->value) : NULL;
}

static bool settle_settings(Arena *arena, const Options *options, Settings *settings, Error *error) {
    const OptionList *option_list = &options->option_list;
    if (options->command == COMMAND_DIFF) {
        settings->threshold_percent = DIFF_THRESHOLD_PERCENT;
    } else if (options->command == COMMAND_CAPTURE) {
        settings->max_time_s = REPLAY_MAX_TIME_S;
    } else if (options->command == COMMAND_STUDY) {
        settings->max_time_s = options->quick ? QUICK_STUDY_MAX_TIME_S : STUDY_MAX_TIME_S;
    }
    settings->ignores_compile_time = options->command == COMMAND_TUNE;
    settings->evict = option_is_on(option_list, OPTION_EVICT);
    settings->check_only = option_is_on(option_list, OPTION_CHECK);
    settings->validate = option_is_on(option_list, OPTION_VALIDATE);
    settings->queue = queue_named(option_text(option_list, OPTION_QUEUE));
    settings->device = option_text(option_list, OPTION_DEVICE);
    settings->isa_folder = settle_path(arena, option_list, OPTION_ISA);
    settings->compile_only = options->command == COMMAND_COMPILE ||
                             (options->command == COMMAND_STUDY && option_last(option_list, OPTION_TARGET));
    settings->dump_folder = settle_path(arena, option_list, OPTION_DUMP);

    const OptionValue *seed = option_last(option_list, OPTION_SEED);
    Scalar value = {.bits = settings->seed};
    if (seed && !scalar_parse(seed->value, SCALAR_U32, &value, error)) { // so that any JSON reader keeps it
        return FAIL_IN(error, seed);
    }
    settings->seed = value.bits;
    return settle_count(option_list, OPTION_JOBS, MAX_JOBS, &settings->jobs, error) &&
           settle_other_work(option_list, &settings->other_work_bytes, error) &&
           settle_number(arena, option_list, OPTION_THRESHOLD, "%", &settings->threshold_percent, error) &&
           settle_number(arena, option_list, OPTION_MAX_TIME, "s", &settings->max_time_s, error) &&
           settle_number(arena, option_list, OPTION_TIMEOUT, "s", &settings->timeout_s, error);
}

bool options_settle(Arena *arena, Options *options, Error *error) {
    const OptionList *option_list = &options->option_list;
    options->format = format_named(option_text(option_list, OPTION_FORMAT));
    options->plots = settle_path(arena, option_list, OPTION_PLOTS);
    options->details = option_is_on(option_list, OPTION_DETAILS);
    options->full = option_is_on(option_list, OPTION_FULL);
    options->list = option_is_on(option_list, OPTION_LIST);
    options->quick = option_is_on(option_list, OPTION_QUICK);
    options->outputs = (StringList){0};
    OptionList outputs = option_top(arena, option_list, OPTION_OUTPUT);
    LIST_EACH (const OptionValue, output, &outputs) {
        LIST_ADD(arena, &options->outputs, option_value_path(arena, output, output->value));
    }
    StringList command = options->settings.command;
    options->settings = DEFAULT_SETTINGS;
    options->settings.command = command;
    options->log = settle_path(arena, option_list, OPTION_LOG);
    options->trials = option_last(option_list, OPTION_BUDGET) ? MAX_TRIALS : USUAL_TRIALS;
    return settle_settings(arena, options, &options->settings, error) &&
           settle_count(option_list, OPTION_TRIALS, MAX_TRIALS, &options->trials, error) &&
           settle_number(arena, option_list, OPTION_BUDGET, "s", &options->budget_s, error);
}
