#include "case/overridden_flags.h"

#include "base/text.h"
#include "case/resource_table.h"

static bool is_grid(OptionId option) {
    return option == OPTION_GROUPS || option == OPTION_THREADS;
}

static bool sets_the_one_value(Arena *arena, const CaseShaders *shaders, const OptionValue *own,
                               const OptionValue *flag) {
    LIST_EACH (const CaseShader, shader, shaders) {
        KeyTarget target;
        Error ignored;
        if (target_find(arena, &shader->widest, flag->option, flag->key, &target, &ignored) == KEY_FOUND) {
            return text_split_list(arena, flag->value).count == 1 &&
                   target_text_in(arena, &shader->widest, &target, own);
        }
    }
    return false;
}

static bool overrules(Arena *arena, const CaseShaders *shaders, const OptionValue *own,
                      const OptionValue *flag) {
    if (own->option != flag->option) {
        return is_grid(own->option) && is_grid(flag->option);
    }
    if ((flag->option >= OPTION_BUFFER && flag->option <= OPTION_BIND) || flag->option == OPTION_EXPECT) {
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

// A pass whose shader lacks a key has no use for its value either.
static bool reaches(Arena *arena, CaseShader *shader, const OptionValue *given) {
    if (!shader->path ||
        (option_value_fixes_a_value(given) && target_find(arena, &shader->widest, given->option, given->key,
                                                          &(KeyTarget){0}, &(Error){0}) != KEY_FOUND)) {
        return false;
    }
    LIST_EACH (const OptionValue, own, &shader->option_list) {
        if (own->origin.layer == LAYER_PASS && overrules(arena, &(CaseShaders){shader, 1}, own, given)) {
            return false;
        }
    }
    return true;
}

static bool reaches_a_pass(Arena *arena, const CaseVariant *variants, size_t count,
                           const OptionValue *given) {
    for (size_t i = 0; i < count; i++) {
        LIST_EACH (CaseShader, shader, &variants[i].shaders) {
            if (reaches(arena, shader, given)) {
                return true;
            }
        }
    }
    return false;
}

bool overridden_by_passes_check(Arena *arena, const CaseVariants *variants, Error *error) {
    LIST_EACH (const CaseVariant, variant, variants) {
        LIST_EACH (const OptionValue, given, &variant->option_list) {
            Layer layer = given->origin.layer;
            bool is_own = layer == LAYER_VARIANT;
            if ((is_own || (variant == variants->items && layer != LAYER_FILE)) &&
                given->option != OPTION_LET &&
                !reaches_a_pass(arena, variant, is_own ? 1 : variants->count, given)) {
                return REFUSE(error, given, "it would have no effect, since every pass sets its own");
            }
        }
    }
    return true;
}

// ---- Lets

static void gather(Arena *arena, const OptionList *option_list, const Overrides *overrides, OptionList *all) {
    LIST_EACH (const OptionValue, given, option_list) {
        LIST_ADD(arena, all, *given);
    }
    LIST_EACH (const Override, override, overrides) {
        gather(arena, &override->option_list, &override->passes, all);
    }
}

static bool is_mentioned(const OptionList *option_list, const char *name) {
    LIST_EACH (const OptionValue, given, option_list) {
        if (given->value && expression_mentions(given->value, name)) {
            return true;
        }
    }
    return false;
}

static bool refuse_unused_let(Arena *arena, const OptionValue *given, const OptionList *written,
                              Error *error) {
    StringList names = {0};
    LIST_EACH (const OptionValue, let, written) {
        if (let->option == OPTION_LET && !text_equal(let->key, given->key)) {
            LIST_ADD(arena, &names, let->key);
        }
    }
    const char *hint = text_suggest(arena, given->key, &names);
    return REFUSE(error, given, "it would have no effect, since no expression uses that let%s",
                  *hint ? hint : arena_format(arena, "; pass it on, as in --push KEY=%s", given->key));
}

bool let_flags_check(Arena *arena, const OptionList *option_list, const CaseFile *file, Error *error) {
    OptionList written = {0}; // also what this command passes over
    gather(arena, &file->option_list, &file->shapes, &written);
    gather(arena, &(OptionList){0}, &file->variants, &written);
    gather(arena, &(OptionList){0}, &file->passes, &written);
    LIST_EACH (const OptionValue, given, option_list) {
        if (!given->key || !expression_is_name(given->key)) {
            continue;
        }
        bool is_flag = given->origin.layer == LAYER_FLAGS;
        bool has_let = option_named(&written, OPTION_LET, given->key) != NULL;
        bool is_series = given->option == OPTION_TUNE || given->option == OPTION_SWEEP;
        if ((is_series ? has_let : is_flag && given->option == OPTION_LET) &&
            !is_mentioned(&written, given->key) && !is_mentioned(option_list, given->key)) {
            return refuse_unused_let(arena, given, &written, error);
        }
        if (is_flag && has_let && option_value_fixes_a_value(given) &&
            !expression_mentions(given->value, given->key)) {
            return REFUSE(error, given,
                          "the case has a let of that name, which sizes and grids would go on using; write "
                          "--let %s=%s, or %s:%s for the key alone",
                          given->key, given->value, option_key(given->option), given->key);
        }
    }
    return true;
}
