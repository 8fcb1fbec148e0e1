#include "case/overridden_flags.h"

#include <string.h>

#include "base/text.h"
#include "case/resources.h"

static bool is_grid(OptionId option) {
    return option == OPTION_GROUPS || option == OPTION_THREADS;
}

static bool sets_the_one_value(Arena *arena, const CaseShaders *shaders, const OptionValue *own,
                               const OptionValue *flag) {
    LIST_EACH (const CaseShader, shader, shaders) {
        KeyTarget target;
        Error ignored;
        if (target_find(arena, &shader->widest, flag->option, flag->key, &target, &ignored) == KEY_FOUND) {
            return !strchr(flag->value, ',') && target_is_set_by(arena, &shader->widest, &target, own);
        }
    }
    return false;
}

static bool overrules(Arena *arena, const CaseShaders *shaders, const OptionValue *own,
                      const OptionValue *flag) {
    if (own->option != flag->option) {
        return is_grid(own->option) && is_grid(flag->option);
    }
    if (flag->option == OPTION_BUFFER || flag->option == OPTION_EXPECT) {
        return resources_are_one(arena, shaders, own, flag);
    }
    if (option_value_fixes_a_value(flag) && sets_the_one_value(arena, shaders, own, flag)) {
        return true;
    }
    return flag->option != OPTION_INCLUDE && text_equal(own->key, flag->key); // folders add up
}

static bool all_overrule(Arena *arena, const CaseShaders *shaders, const Overrides *overrides,
                         const OptionValue *flag) {
    LIST_EACH (const Override, override, overrides) {
        bool does = false;
        LIST_EACH (const OptionValue, own, &override->option_list) {
            does = does || overrules(arena, shaders, own, flag);
        }
        if (!does) {
            return false;
        }
    }
    return overrides->count > 0;
}

bool overridden_flags_check(Arena *arena, const OptionList *option_list, const CaseShaders *shaders,
                            const Overrides *overrides, const char *kind, Error *error) {
    LIST_EACH (const OptionValue, given, option_list) {
        if (given->origin.layer == LAYER_FLAGS && all_overrule(arena, shaders, overrides, given)) {
            return REFUSE(error, given, "it would have no effect, since every %s of the case sets its own",
                          kind);
        }
    }
    return true;
}
