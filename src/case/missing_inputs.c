#include "case/missing_inputs.h"

#include "base/text.h"

enum { MAX_LISTED = 128, REASON_COLUMN = 36 };

void missing_add(Arena *arena, MissingInputs *missing, OptionId option, const char *argument,
                 const char *reason) {
    LIST_EACH (const MissingInput, input, missing) {
        if (input->option == option && text_equal(input->argument, argument)) {
            return;
        }
    }
    LIST_ADD(arena, missing, (MissingInput){option, argument, reason});
}

bool missing_is_full(const MissingInputs *missing) {
    return missing->count >= MAX_LISTED;
}

// Values without a reason share one flag.
static void add_lines(Text *out, const MissingInputs *missing, OptionId option) {
    StringList plain = {0};
    LIST_EACH (const MissingInput, input, missing) {
        if (input->option == option && input->reason) {
            const char *flag = arena_format(out->arena, "%s %s", option_table[option].flag, input->argument);
            text_add(out, "  %-*s  # %s\n", REASON_COLUMN, flag, input->reason);
        } else if (input->option == option) {
            LIST_ADD(out->arena, &plain, input->argument);
        }
    }
    if (plain.count) {
        text_add(out, "  %s %s\n", option_table[option].flag, text_join(out->arena, &plain, ","));
    }
}

bool missing_check(Arena *arena, const MissingInputs *missing, Error *error) {
    if (!missing->count) {
        return true;
    }
    Text lines = {.arena = arena};
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        add_lines(&lines, missing, option);
    }
    return FAIL(error, EXIT_BAD_INPUT,
                "inputs are missing, and none is guessed. Add these flags%s:\n%s"
                "A case file can hold them too: `unswitch inspect SHADER --template` prints one.",
                missing_is_full(missing) ? ", and more like them" : "", text_string(&lines));
}
