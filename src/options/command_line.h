// The command line.
#pragma once

#include "model/settings.h"
#include "options/formats.h"
#include "options/option_list.h"

// Separate runs drift further apart than the variants of one.
enum { DIFF_THRESHOLD_PERCENT = 5 };

typedef struct {
    Command command;
    StringList operands;
    StringList program; // with its arguments, for a command that runs one; never empty there
    Settings settings;  // with the command's defaults

    Format format;      // of standard output
    StringList outputs; // -o
    const char *plots;  // --plots DIR
    bool details;       // --details: a study's table has a row for each variant
    bool full;          // --full: several studies get their tables too

    uint32_t trials; // these three are of `tune`
    double budget_s; // 0: none
    const char *log;

    bool list, quick; // of `study`
    bool version;     // --version; the command is then `help`

    OptionList option_list; // every flag, those above too
} Options;

// `arguments` starts with the program's name. "COMMAND --help" is read as "help COMMAND". What a flag's value
// means for a shader is checked when the case is loaded.
bool options_parse(Arena *arena, size_t count, const char *const *arguments, Options *options, Error *error);

// Fills the fields anew from `option_list`, after a case file has been put under the flags.
bool options_settle(Arena *arena, Options *options, Error *error);

bool options_find_command(Arena *arena, const char *name, Command *command, Error *error);
