#include "case/key_check.h"

#include <string.h>

#include "base/text.h"
#include "case/space.h"

// Whether an offset means the same in both. A member may have been renamed, but not moved.
static bool same_layout(const BlockMembers *a, const BlockMembers *b) {
    if (a->count != b->count) {
        return false;
    }
    for (size_t i = 0; i < a->count; i++) {
        if (a->items[i].offset != b->items[i].offset || a->items[i].type != b->items[i].type) {
            return false;
        }
        bool renamed =
            a->items[i].path && b->items[i].path && !text_equal(a->items[i].path, b->items[i].path);
        for (size_t j = 0; renamed && j < b->count; j++) {
            if (text_equal(a->items[i].path, b->items[j].path)) {
                return false;
            }
        }
    }
    return true;
}

// `key` names `target` in `owner`. Refuses it where it would silently mean something else in `other`.
static bool check_same_meaning(Arena *arena, const OptionValue *given, const char *key,
                               const CaseShader *owner, const KeyTarget *target, const CaseShader *other,
                               Error *error) {
    KeyTarget theirs;
    KeyLookup lookup = target_find(arena, &other->widest, given->option, key, &theirs, error);
    if (lookup == KEY_AMBIGUOUS) {
        return FAIL_IN(error, given);
    }
    if (target->member && (!key || strchr(key, '@'))) {
        const BlockMembers *layout = target->uniform ? &target->uniform->members : &owner->widest.push;
        const BlockMembers *their_layout = lookup == KEY_FOUND && theirs.uniform ? &theirs.uniform->members
                                           : target->uniform                     ? layout
                                                                                 : &other->widest.push;
        return !their_layout->count || same_layout(layout, their_layout) ||
               REFUSE(error, given, "%s and %s lay the block out differently, so give its values by name",
                      owner->path, other->path);
    }
    LIST_EACH (const SpecConstant, constant, &other->interface.constants) {
        if (lookup == KEY_UNKNOWN && !constant->name && target->key.constant &&
            constant->id == target->key.constant->id) {
            return REFUSE(error, given, "%s has no names, so write the SpecId %u in place of %s", other->path,
                          constant->id, key);
        }
    }
    return true;
}

static bool check_key(Arena *arena, const OptionValue *given, const char *key, const CaseShader *shaders,
                      size_t count, Error *error) {
    KeyTarget target = {0};
    const CaseShader *owner = NULL;
    for (size_t i = count; i-- > 0;) { // backwards, to leave the first shader's message
        KeyTarget found;
        KeyLookup lookup = target_find(arena, &shaders[i].widest, given->option, key, &found, error);
        if (lookup == KEY_AMBIGUOUS) {
            return FAIL_AT(error, "%s: ", given->origin.place);
        }
        if (lookup == KEY_FOUND) {
            owner = &shaders[i];
            target = found;
        }
    }
    if (!owner) {
        return FAIL_AT(error, "%s: ", given->origin.place);
    }
    for (const CaseShader *other = shaders; other < shaders + count; other++) {
        if (other != owner && !check_same_meaning(arena, given, key, owner, &target, other, error)) {
            return false;
        }
    }
    return true;
}

static bool check_wildcard(Arena *arena, const OptionValue *given, const CaseShaders *shaders, Error *error) {
    LIST_EACH (const CaseShader, shader, shaders) {
        if (target_varied_keys(arena, &shader->widest, given->value).count) {
            return true;
        }
    }
    return REFUSE(error, given, "%s stands for nothing, since no shader has a %s", given->value,
                  text_starts_with(given->value, "push") ? "push member that it uses" : "movable constant");
}

static bool check_bind(Arena *arena, const OptionValue *given, const CaseShaders *shaders, Error *error) {
    LIST_EACH (const CaseShader, shader, shaders) {
        LIST_EACH (const Binding, binding, &shader->interface.bindings) {
            if (binding_is_called(arena, binding, given->key)) {
                return true;
            }
        }
    }
    return case_shaders_refuse_binding(arena, shaders, given, given->key, error);
}

static bool check_per_thread(Arena *arena, const OptionValue *given, const CaseShaders *shaders,
                             Error *error) {
    StringList axes = text_split_list(arena, given->value);
    LIST_EACH (const char *, axis, &axes) {
        bool is_macro = false;
        LIST_EACH (const CaseShader, shader, shaders) {
            is_macro |= option_named(&shader->option_list, OPTION_DEFINE, *axis) != NULL;
        }
        if (target_is_key(*axis) && !is_macro && !space_names_no_key(shaders, *axis) &&
            !check_key(arena, given, *axis, shaders->items, shaders->count, error)) {
            return false;
        }
    }
    return true;
}

// A key that no shader has may be a mistyped let.
static bool check_series(Arena *arena, const OptionValue *given, const CaseShaders *shaders, Error *error) {
    if (space_names_no_key(shaders, given->key) ||
        check_key(arena, given, given->key, shaders->items, shaders->count, error)) {
        return true;
    }
    StringList names = {0};
    LIST_EACH (const CaseShader, shader, shaders) {
        OptionList lets = option_all(arena, &shader->option_list, OPTION_LET);
        LIST_EACH (const OptionValue, let, &lets) {
            LIST_ADD(arena, &names, let->key);
        }
    }
    const char *nearest = expression_is_name(given->key) ? text_nearest(given->key, &names) : NULL;
    return nearest && FAIL(error, EXIT_BAD_INPUT, "%s\nDid you mean the let %s?", error->message, nearest);
}

static bool check_given(Arena *arena, const OptionValue *given, const CaseShaders *shaders, Error *error) {
    switch (given->option) {
    case OPTION_LET:
        return expression_is_name(given->key) ||
               REFUSE(error, given,
                      "a name is letters, digits and _, and is no number, truth value or function");
    case OPTION_BIND:
        return check_bind(arena, given, shaders, error);
    case OPTION_PER_THREAD:
        return check_per_thread(arena, given, shaders, error);
    case OPTION_VARY:
        return target_is_wildcard(given->value)
                   ? check_wildcard(arena, given, shaders, error)
                   : check_key(arena, given, given->value, shaders->items, shaders->count, error);
    case OPTION_TUNE:
    case OPTION_SWEEP:
        return check_series(arena, given, shaders, error);
    default:
        break;
    }
    return option_table[given->option].syntax != SYNTAX_PAIRS ||
           check_key(arena, given, given->key, shaders->items, shaders->count, error);
}

// `layer` is a pass's or a variant's, or LAYER_FILE for all the others.
static bool check_layer(Arena *arena, const OptionList *option_list, Layer layer, const CaseShaders *shaders,
                        Error *error) {
    LIST_EACH (const OptionValue, given, option_list) {
        bool is_own = given->origin.layer == LAYER_VARIANT || given->origin.layer == LAYER_PASS;
        if ((is_own ? given->origin.layer : LAYER_FILE) == layer &&
            !check_given(arena, given, shaders, error)) {
            return false;
        }
    }
    return true;
}

bool keys_check(Arena *arena, const CaseVariants *variants, Error *error) {
    CaseShaders all = case_shaders_of(arena, variants->items, variants->count);
    bool ok = check_layer(arena, &variants->items[0].option_list, LAYER_FILE, &all, error);
    LIST_EACH (const CaseVariant, variant, variants) {
        CaseShaders own = case_shaders_of(arena, variant, 1);
        ok = ok && check_layer(arena, &variant->option_list, LAYER_VARIANT, &own, error);
        LIST_EACH (CaseShader, shader, &own) {
            ok = ok && check_layer(arena, &shader->option_list, LAYER_PASS, &(CaseShaders){shader, 1}, error);
        }
    }
    return ok;
}
