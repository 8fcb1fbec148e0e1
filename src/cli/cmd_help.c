#include "base/os.h"
#include "cli/commands.h"
#include "options/help.h"
#include "study/study.h"

bool command_help(Arena *arena, const Options *options, Error *error) {
    Text text = {.arena = arena};
    if (options->version) {
        text_add(&text, "unswitch %s\n", UNSWITCH_VERSION);
    } else if (option_is_on(&options->option_list, OPTION_MAN)) {
        help_man_page(&text);
    } else if (option_is_on(&options->option_list, OPTION_COMPLETION)) {
        StringList names = {0};
        for (const Study *const *study = built_in_studies; *study; study++) {
            LIST_ADD(arena, &names, (*study)->name);
        }
        help_completion(&text, &names);
    } else if (options->operands.count) {
        Command command = COMMAND_HELP;
        if (!options_find_command(arena, options->operands.items[0], &command, error)) {
            return false;
        }
        help_command(&text, command);
    } else {
        help_overview(&text);
    }
    return os_write_stdout(text.data, text.length, error);
}
