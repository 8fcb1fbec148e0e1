#include "case/overridden_flags.h"

#include <string.h>

#include "base/text.h"
#include "case/resources.h"

static bool is_grid(OptionId option) {
    return option == OPTION_GROUPS || option == OPTION_THREADS;
}

static bool sets_the_one_value(Arena *arena, const Programs *programs, const Given *own, const Given *flag) {
    LIST_EACH (const Program, program, programs) {
        Target target;
        Error ignored;
        if (target_find(arena, &program->interface, flag->option, flag->key, &target, &ignored) ==
            KEY_FOUND) {
            return !strchr(flag->value, ',') && target_is_set_by(arena, &program->interface, &target, own);
        }
    }
    return false;
}

static bool overrules(Arena *arena, const Programs *programs, const Given *own, const Given *flag) {
    if (own->option != flag->option) {
        return is_grid(own->option) && is_grid(flag->option);
    }
    if (flag->option == OPTION_BUFFER || flag->option == OPTION_EXPECT) {
        return buffers_are_one(arena, programs, own, flag);
    }
    if (given_fixes_a_value(flag) && sets_the_one_value(arena, programs, own, flag)) {
        return true;
    }
    return flag->option != OPTION_INCLUDE && text_equal(own->key, flag->key); // folders add up
}

static bool all_overrule(Arena *arena, const Programs *programs, const Overrides *overrides,
                         const Given *flag) {
    LIST_EACH (const Override, override, overrides) {
        bool does = false;
        LIST_EACH (const Given, own, &override->recipe) {
            does = does || overrules(arena, programs, own, flag);
        }
        if (!does) {
            return false;
        }
    }
    return overrides->count > 0;
}

bool overruled_check(Arena *arena, const Recipe *recipe, const Programs *programs, const Overrides *overrides,
                     const char *kind, Error *error) {
    LIST_EACH (const Given, given, recipe) {
        if (given->origin.layer == LAYER_FLAGS && all_overrule(arena, programs, overrides, given)) {
            return REFUSE(error, given, "it would have no effect, since every %s of the case sets its own",
                          kind);
        }
    }
    return true;
}
