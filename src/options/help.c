#include "options/help.h"

#include <string.h>

#include "base/text.h"
#include "base/utf8.h"

enum { PAGE_WIDTH = 80, HELP_COLUMN = 24 };

static const char about[] =
    "Builds a Vulkan compute shader in several forms, checks that they compute the same thing, and says "
    "which is faster on your GPU, by how much, and how sure that is.";

static const char exit_statuses[] = "0 fine, whoever won; 1 a check failed; 2 bad usage or input; 3 no "
                                    "device, or it failed; 130 interrupted.";

static bool is_flag_of(OptionId option, Command command) {
    return option_table[option].flag && option_is_for(option, command);
}

static const char *flag_usage(Arena *arena, const OptionInfo *option) {
    return option->argument ? arena_format(arena, "%s %s", option->flag, option->argument) : option->flag;
}

static const char *flag_help(Arena *arena, OptionId option, unsigned commands) {
    StringList names = option_choices(arena, option, commands);
    return names.count
               ? arena_format(arena, "%s: %s", option_table[option].help, text_list(arena, &names, "or"))
               : option_table[option].help;
}

static const char *command_usage(Arena *arena, const CommandInfo *command) {
    return arena_format(arena, "unswitch %s%s%s", command->name, *command->operands ? " " : "",
                        command->operands);
}

// ---- The terminal

// The line so far is `indent` columns long, and later lines start there too.
static void add_wrapped(Text *out, const char *paragraph, size_t indent) {
    StringList lines = utf8_wrap(out->arena, paragraph, PAGE_WIDTH - indent);
    text_add(out, "%s\n", text_join(out->arena, &lines, arena_format(out->arena, "\n%*s", (int)indent, "")));
}

void help_overview(Text *out) {
    text_add(out, "Usage: unswitch COMMAND [ARGUMENTS]\n\n");
    add_wrapped(out, about, 0);
    text_add(out, "\nCommands:\n");
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        text_add(out, "  %-9s %s\n", command_table[command].name, command_table[command].summary);
    }
    text_add(out, "\nTo begin:\n  unswitch study uniform --quick\n  unswitch inspect SHADER\n\n"
                  "`unswitch help COMMAND` lists a command's options. --version prints the version.\n\n"
                  "Exit status: ");
    add_wrapped(out, exit_statuses, strlen("Exit status: "));
}

void help_command(Text *out, Command command) {
    const char *synopsis = command_usage(out->arena, &command_table[command]);
    const char *program = strstr(synopsis, " -- "); // all that follows is its own
    program = program ? program : strchr(synopsis, '\0');
    text_add(out, "Usage: %.*s [OPTIONS]%s\n\n", (int)(program - synopsis), synopsis, program);
    add_wrapped(out, command_table[command].description, 0);
    const char *heading = NULL;
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        heading = option_table[option].heading ? option_table[option].heading : heading;
        if (!is_flag_of(option, command)) {
            continue;
        }
        if (heading) {
            text_add(out, "\n%s:\n", heading);
            heading = NULL;
        }
        const char *usage = flag_usage(out->arena, &option_table[option]);
        if (strlen(usage) + 3 > HELP_COLUMN) {
            text_add(out, "  %s\n", usage);
            usage = "";
        }
        text_add(out, "  %-*s", HELP_COLUMN - 2, usage);
        add_wrapped(out, flag_help(out->arena, option, 1U << command), HELP_COLUMN);
    }
    text_add(out, "\nExample:\n  %s\n", command_table[command].example);
}

// ---- The man page

// In roff a plain hyphen may be set as a dash, which no longer pastes as a flag.
static void add_roff(Text *out, const char *before, const char *text, const char *after) {
    text_add(out, "%s", before);
    for (const char *letter = text; *letter; letter++) {
        text_add(out, "%s%c", *letter == '-' ? "\\" : "", *letter);
    }
    text_add(out, "%s\n", after);
}

static void add_man_option(Text *out, OptionId option) {
    const OptionInfo *info = &option_table[option];
    if (info->heading) {
        text_add(out, ".SS %s\n", info->heading);
    }
    StringList commands = {0};
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (option_is_for(option, command)) {
            LIST_ADD(out->arena, &commands, command_table[command].name);
        }
    }
    add_roff(out, ".TP\n\\fB", flag_usage(out->arena, info), "\\fR");
    add_roff(out, "", flag_help(out->arena, option, ALL_COMMANDS), ".");
    text_add(out, "For %s.\n", text_list(out->arena, &commands, "and"));
}

void help_man_page(Text *out) {
    text_add(out,
             ".TH UNSWITCH 1 \"\" \"unswitch %s\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n"
             "unswitch \\- measure what run\\-time choices cost in Vulkan compute shaders\n"
             ".SH SYNOPSIS\n\\fBunswitch\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR]\n.SH DESCRIPTION\n%s\n"
             "Results go to standard output; progress and errors go to standard error.\n.SH COMMANDS\n",
             UNSWITCH_VERSION, about);
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        add_roff(out, ".TP\n\\fB", command_usage(out->arena, &command_table[command]), "\\fR");
        add_roff(out, "", command_table[command].description, "");
    }
    text_add(out, ".SH OPTIONS\n\\fB\\-\\-help\\fR and \\fB\\-\\-version\\fR work with every command.\n");
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        if (option_table[option].flag) {
            add_man_option(out, option);
        }
    }
    text_add(out, ".SH EXIT STATUS\n%s\n.SH EXAMPLES\n", exit_statuses);
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        add_roff(out, ".PP\n", command_table[command].example, "");
    }
    text_add(out, ".SH SEE ALSO\n.BR glslangValidator (1),\n.BR vulkaninfo (1)\n");
}

// ---- Completion. With no words to offer, bash falls back to the names of files.

static void add_command_completion(Text *out, Command command, const char *operands) {
    Text flags = {.arena = out->arena};
    text_add(out, "    %s)\n        case $previous in\n", command_table[command].name);
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        if (!is_flag_of(option, command)) {
            continue;
        }
        text_add(&flags, "%s ", option_table[option].flag);
        StringList choices = option_choices(out->arena, option, 1U << command);
        if (choices.count) {
            text_add(out, "        %s) words='%s' ;;\n", option_table[option].flag,
                     text_join(out->arena, &choices, " "));
        } else if (option_table[option].argument) {
            text_add(out, "        %s) ;;\n", option_table[option].flag);
        }
    }
    text_add(out,
             "        *) if [[ $current == -* ]]; then words='%s--help'; else words='%s'; fi ;;\n"
             "        esac\n        ;;\n",
             text_string(&flags), operands);
}

void help_completion(Text *out, const StringList *study_names) {
    StringList names = {0};
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        LIST_ADD(out->arena, &names, command_table[command].name);
    }
    const char *commands = text_join(out->arena, &names, " ");
    text_add(out,
             "# shellcheck shell=bash\n# Completion for unswitch, printed by `unswitch help --completion`.\n"
             "_unswitch() {\n"
             "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=''\n"
             "    local listed=${current%%\"${current##*,}\"} # up to the last comma\n"
             "    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
             "    case ${COMP_WORDS[1]} in\n");
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        add_command_completion(out, command,
                               command == COMMAND_STUDY  ? text_join(out->arena, study_names, " ")
                               : command == COMMAND_HELP ? commands
                                                         : "");
    }
    text_add(out,
             "    esac\n    if ((COMP_CWORD == 1)); then words='%s --help --version'; fi\n"
             "    mapfile -t COMPREPLY < <(compgen -P \"$listed\" -W \"$words\" -- \"${current##*,}\")\n}\n"
             "complete -o default -F _unswitch unswitch\n",
             commands);
}
