// Every command and every option, once. The parser, the case reader, the help, the man page and the shell
// completion all work from these two tables.
#pragma once

#include "base/arena.h"

typedef enum {
    COMMAND_DEVICES,
    COMMAND_STUDY,
    COMMAND_INSPECT,
    COMMAND_RUN,
    COMMAND_ADVISE,
    COMMAND_CAPTURE,
    COMMAND_APPLY,
    COMMAND_TUNE,
    COMMAND_COMPILE,
    COMMAND_REWRITE,
    COMMAND_REPORT,
    COMMAND_DIFF,
    COMMAND_HELP,
    COMMAND_COUNT,
} Command;

typedef struct {
    const char *name;
    const char *operands; // as the usage line shows them
    size_t min_operands, max_operands;
    const char *summary;
    const char *description;
    const char *example;
    bool takes_program; // after --
} CommandInfo;

extern const CommandInfo command_table[COMMAND_COUNT];

// In the order of the help.
typedef enum {
    OPTION_SHADER, // no flag: an operand, or the key `shader` of a case
    OPTION_LIST,
    OPTION_QUICK,
    OPTION_TEMPLATE,
    OPTION_TO,
    OPTION_PUSH_LIMIT,
    OPTION_TOP,
    OPTION_ONLY,
    OPTION_MAX_DATA,
    OPTION_MAX_TWINS,
    OPTION_MAN,
    OPTION_COMPLETION,

    OPTION_DEFINE,
    OPTION_INCLUDE,
    OPTION_TARGET_ENV,
    OPTION_COMPILER,
    OPTION_ENTRY,

    OPTION_LET,
    OPTION_SPEC,
    OPTION_PUSH,
    OPTION_UNIFORM,
    OPTION_BUFFER,
    OPTION_IMAGE,
    OPTION_SAMPLER,
    OPTION_BIND,
    OPTION_GROUPS,
    OPTION_THREADS,
    OPTION_PER_THREAD,
    OPTION_LOCAL,
    OPTION_SUBGROUP_SIZE,
    OPTION_FULL_SUBGROUPS,
    OPTION_ROBUST,
    OPTION_REPEAT, // no flags: these two are keys of a pass
    OPTION_CLEAR,

    OPTION_VARY,
    OPTION_FORMS,
    OPTION_VALUES,
    OPTION_TUNE,
    OPTION_WHERE,
    OPTION_SWEEP,

    OPTION_EXPECT,
    OPTION_RTOL,
    OPTION_ATOL,
    OPTION_UNORDERED,
    OPTION_IGNORE,
    OPTION_DUMP, // from here on, they are about a whole run
    OPTION_CHECK,
    OPTION_STRICT,

    OPTION_THRESHOLD,
    OPTION_MAX_TIME,
    OPTION_TRIALS,
    OPTION_BUDGET,
    OPTION_LOG,
    OPTION_EVICT,
    OPTION_OTHER_WORK,
    OPTION_TIMEOUT,
    OPTION_JOBS,
    OPTION_SEED,
    OPTION_DEVICE,
    OPTION_TARGET,
    OPTION_QUEUE,
    OPTION_VALIDATE,
    OPTION_WATCH,

    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_PLOTS,
    OPTION_ISA,
    OPTION_FULL,
    OPTION_DETAILS,
    OPTION_COUNT,
} OptionId;

typedef enum {
    SYNTAX_SWITCH, // no argument
    SYNTAX_ONE,    // one value; the last one given counts
    SYNTAX_MANY,   // one value each time that it is given
    SYNTAX_WORDS,  // a,b,c
    SYNTAX_PAIR,   // KEY=anything
    SYNTAX_PAIRS,  // KEY=1,KEY=2,3: an item without a key continues the value before it
} Syntax;

// Where a case may set an option.
enum { IN_CASE = 1, IN_VARIANT = 2, IN_SHAPE = 4, IN_PASS = 8 };

typedef struct {
    const char *flag;
    const char *argument; // as the help shows it
    Syntax syntax;
    uint16_t commands; // a bit for each Command
    uint16_t scopes;
    const char *help;
    const char *heading; // set on the first option of a group in the help
    const char *key;     // in a case, where that is not the flag without its dashes
    // The values that it takes in any of those commands; null: any value.
    StringList (*choices)(Arena *arena, unsigned commands);
} OptionInfo;

extern const OptionInfo option_table[OPTION_COUNT];

static inline bool option_is_for(OptionId option, Command command) {
    return option_table[option].commands >> command & 1U;
}

static inline const char *option_key(OptionId option) {
    return option_table[option].key ? option_table[option].key : option_table[option].flag + 2;
}

enum { ALL_COMMANDS = (1 << COMMAND_COUNT) - 1 };

// Empty when it takes any value.
static inline StringList option_choices(Arena *arena, OptionId option, unsigned commands) {
    return option_table[option].choices ? option_table[option].choices(arena, commands) : (StringList){0};
}
