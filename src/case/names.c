#include "case/names.h"

#include <string.h>

#include "base/text.h"

typedef struct {
    CaseNames *names;
    const CaseShader *shader;
} Viewpoint;

static const OptionList *options_of(Viewpoint view) {
    return view.shader ? &view.shader->option_list : &view.names->variant->option_list;
}

static const OptionValue *find_given(Viewpoint view, OptionId option, const char *name) {
    const OptionValue *tuned = option_named(&view.names->series, option, name);
    return tuned ? tuned : option_named(options_of(view), option, name);
}

static const char *text_in(Arena *arena, const OptionList *option_list, const CaseShader *shader,
                           const KeyTarget *target) {
    const char *text = NULL;
    for (size_t i = option_list->count; !text && i-- > 0;) {
        const OptionValue *given = &option_list->items[i];
        text = option_value_sets_a_key(given) ? target_text_in(arena, &shader->widest, target, given) : NULL;
    }
    return text;
}

const char *names_text_of(const CaseNames *names, const CaseShader *shader, const KeyTarget *target) {
    const char *text = text_in(names->arena, &names->series, shader, target);
    text = text ? text : text_in(names->arena, &shader->option_list, shader, target);
    const char *local = option_text(&shader->option_list, OPTION_LOCAL);
    for (size_t axis = 0; !text && local && target->key.constant && axis < 3; axis++) {
        if (shader->widest.workgroup_constants[axis] == target->key.constant) {
            StringList sizes = text_split_list(names->arena, local);
            text = axis < sizes.count ? sizes.items[axis] : "1";
        }
    }
    return text;
}

static bool is_same_name(const NameValue *a, const NameValue *b) {
    return a->shader == b->shader && a->is_key == b->is_key && text_equal(a->name, b->name);
}

static bool check_no_cycle(const CaseNames *names, const NameValue *wanted, Error *error) {
    StringList cycle = {0};
    LIST_EACH (const NameValue, pending, &names->pending) {
        if (cycle.count || is_same_name(pending, wanted)) {
            LIST_ADD(names->arena, &cycle, pending->name);
        }
    }
    if (cycle.count) {
        return FAIL(error, EXIT_BAD_INPUT, "%s is defined by itself: %s -> %s", wanted->name,
                    text_join(names->arena, &cycle, " -> "), wanted->name);
    }
    return names->pending.count < MAX_NAME_DEPTH ||
           FAIL(error, EXIT_BAD_INPUT, "%s is defined through more names than the limit of %d",
                names->pending.items[0].name, MAX_NAME_DEPTH);
}

// A key's value is held to its type, so that the name means what the shader gets. A let has no target.
static bool work_out(Viewpoint view, const char *name, const char *text, const KeyTarget *target,
                     Number *number, Error *error) {
    CaseNames *names = view.names;
    NameValue wanted = {view.shader, arena_string(names->arena, name), target != NULL};
    LIST_EACH (const NameValue, known, &names->known) {
        if (is_same_name(known, &wanted)) {
            *number = known->number;
            return true;
        }
    }
    if (!check_no_cycle(names, &wanted, error)) {
        return false;
    }
    LIST_ADD(names->arena, &names->pending, wanted);
    const Scope *scope = names_scope(names, view.shader);
    Scalar value = {0};
    bool ok = target ? expression_scalar(text, scope, target->type, &value, error)
                     : expression_evaluate(text, scope, &wanted.number, error);
    names->pending.count--;
    if (ok) {
        *number = wanted.number = target ? number_of_scalar(value) : wanted.number;
        LIST_ADD(names->arena, &names->known, wanted);
    }
    return ok;
}

// A member that is not given counts as unknown, and sets `lacks_value`. KEY_AMBIGUOUS stands for any failure.
static KeyLookup find_in_shader(Viewpoint view, const char *name, Number *number, bool *lacks_value,
                                Error *error) {
    KeyTarget target;
    KeyLookup lookup =
        target_find(view.names->arena, &view.shader->widest, OPTION_TUNE, name, &target, error);
    if (lookup != KEY_FOUND) {
        return lookup;
    }
    const char *text = names_text_of(view.names, view.shader, &target);
    if (text) {
        return work_out(view, name, text, &target, number, error) ? KEY_FOUND : KEY_AMBIGUOUS;
    }
    if (!target.key.constant || target.key.constant->defaults.count != 1) {
        *lacks_value = true;
        return KEY_UNKNOWN;
    }
    *number = number_of_scalar(target.key.constant->defaults.items[0]);
    return KEY_FOUND;
}

static KeyLookup find_in_passes(CaseNames *names, const char *name, Number *number, bool *lacks_value,
                                Error *error) {
    const CaseShader *first = NULL;
    LIST_EACH (const CaseShader, shader, &names->variant->shaders) {
        Number theirs = {0};
        KeyLookup lookup = find_in_shader((Viewpoint){names, shader}, name, &theirs, lacks_value, error);
        if (lookup == KEY_AMBIGUOUS) {
            return lookup;
        }
        if (lookup == KEY_FOUND && first && theirs.value != number->value) {
            error_set(error, EXIT_BAD_INPUT,
                      "%s is %.16g in the pass %s and %.16g in %s; name the one that you mean with let", name,
                      number->value, first->pass_name, theirs.value, shader->pass_name);
            return KEY_AMBIGUOUS;
        }
        if (lookup == KEY_FOUND && !first) {
            first = shader;
            *number = theirs;
        }
    }
    return first ? KEY_FOUND : KEY_UNKNOWN;
}

static KeyLookup borrow(CaseNames *names, const char *name, Number *number, Error *error) {
    KeyLookup lookup = KEY_UNKNOWN;
    for (size_t i = 0; names->others && lookup == KEY_UNKNOWN && i < names->others->count; i++) {
        lookup = find_in_passes(&(CaseNames){names->arena, &names->others->items[i]}, name, number,
                                &(bool){0}, error);
    }
    names->has_borrowed |= lookup == KEY_FOUND;
    return lookup;
}

static bool refuse_name(Viewpoint view, const char *name, Error *error) {
    Arena *arena = view.names->arena;
    StringList known = {0};
    LIST_EACH (const OptionValue, given, options_of(view)) {
        if (given->key && (given->option == OPTION_LET || option_value_fixes_a_value(given))) {
            LIST_ADD(arena, &known, given->key);
        }
    }
    LIST_EACH (const CaseShader, shader, &view.names->variant->shaders) {
        LIST_EACH (const SpecConstant, constant, &shader->widest.constants) {
            LIST_ADD(arena, &known, key_of_constant(arena, &shader->widest, constant).name);
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "'%s' is not a number, a let, a constant or a push member%s", name,
                text_suggest(arena, name, &known));
}

static bool read_macro(const OptionValue *macro, Number *number, Error *error) {
    const char *text = macro->value ? macro->value : "1";
    if (strchr(text, '/')) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "the macro %s is %s, which the compiler may round; give it the number itself", macro->key,
                    text);
    }
    return expression_evaluate(text, NULL, number, error) || FAIL_AT(error, "for the macro %s, ", macro->key);
}

static bool find_name(void *context, const char *name, Number *number, Error *error) {
    Viewpoint view = *(const Viewpoint *)context;
    const OptionValue *let = find_given(view, OPTION_LET, name);
    if (let) {
        return work_out(view, name, let->value, NULL, number, error);
    }
    bool lacks_value = false;
    KeyLookup lookup = view.shader ? find_in_shader(view, name, number, &lacks_value, error) : KEY_UNKNOWN;
    const OptionValue *macro = find_given(view, OPTION_DEFINE, name);
    if (lookup == KEY_UNKNOWN && !lacks_value && !(macro && view.shader)) {
        lookup = find_in_passes(view.names, name, number, &lacks_value, error);
    }
    if (lookup != KEY_UNKNOWN) {
        return lookup == KEY_FOUND;
    }
    if (lacks_value) {
        return FAIL(error, EXIT_BAD_INPUT, "%s has no value yet; give it one", name);
    }
    if (macro) {
        return read_macro(macro, number, error);
    }
    lookup = borrow(view.names, name, number, error);
    return lookup == KEY_UNKNOWN ? refuse_name(view, name, error) : lookup == KEY_FOUND;
}

Scope *names_scope(CaseNames *names, const CaseShader *shader) {
    Viewpoint *view = arena_copy(names->arena, &(Viewpoint){names, shader}, sizeof *view);
    return arena_copy(names->arena, &(Scope){find_name, view, names->arena}, sizeof(Scope));
}
