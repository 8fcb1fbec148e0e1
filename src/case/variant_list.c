// Which variants `run` makes, and their names.
#include "case/variant_list.h"

#include "base/text.h"

typedef LIST(Form) Forms;

// FORM_COUNT when some varied keys are constants and others are pushed.
static Form own_form(const Setup *setup) {
    size_t constants = 0;
    LIST_EACH (const Move, move, &setup->moves) {
        constants += move->key.constant != NULL;
    }
    return constants == setup->moves.count ? FORM_SPEC : constants ? FORM_COUNT : FORM_PUSH;
}

static bool has_form(const Forms *forms, Form form) {
    LIST_EACH (const Form, other, forms) {
        if (*other == form) {
            return true;
        }
    }
    return false;
}

static bool read_forms(Arena *arena, const Recipe *recipe, Forms *forms, Error *error) {
    Recipe named = recipe_top(arena, recipe, OPTION_FORMS);
    LIST_EACH (const Given, given, &named) {
        Form form;
        if (!form_parse(given->value, &form, error)) {
            return FAIL_IN(error, given);
        }
        if (!recipe_last(recipe, OPTION_VARY)) {
            return REFUSE(error, given, "no value is named to move; add --vary KEY");
        }
        if (!has_form(forms, form)) {
            LIST_ADD(arena, forms, form);
        }
    }
    if (!named.count) {
        LIST_ADD(arena, forms, FORM_SPEC);
        LIST_ADD(arena, forms, FORM_PUSH);
    }
    return true;
}

// In a case file --values may be meant for `advise`, but as a flag of `run` it is about a varied key.
static bool check_values(Arena *arena, const Shape *shape, Error *error) {
    LIST_EACH (const Setup, setup, &shape->setups) {
        LIST_EACH (const Given, given, &setup->program->recipe) {
            Key key;
            if (given->option == OPTION_VALUES && given->origin.layer == LAYER_FLAGS &&
                key_find(arena, &setup->interface, given->key, KEYS_ALL, &key, error) == KEY_FOUND &&
                !setup_is_varied(setup, key)) {
                return REFUSE(error, given,
                              "the key is not varied; add it to --vary, or use --sweep to time each value");
            }
        }
    }
    return true;
}

// `form` is FORM_COUNT for the shader as it is.
static void add_plan(Arena *arena, Plans *plans, const Setup *setup, Form form, bool names_tuning) {
    Plan plan = {.setup = setup};
    StringList parts = {0};
    if (setup->program->name) {
        LIST_ADD(arena, &parts, setup->program->name);
    }
    if (setup->moves.count) {
        LIST_ADD(arena, &parts, form == FORM_COUNT ? "original" : form_name(form));
    }
    if (setup->tuning && names_tuning) {
        LIST_ADD(arena, &parts, setup->tuning);
    }
    plan.name = parts.count ? text_join(arena, &parts, ",") : "original";
    for (size_t i = 0; form != FORM_COUNT && i < setup->moves.count; i++) {
        LIST_ADD(arena, &plan.placements, (Placement){setup->moves.items[i].key, form});
    }
    LIST_ADD(arena, plans, plan);
}

static bool tuning_varies(const Shape *shape) {
    LIST_EACH (const Setup, setup, &shape->setups) {
        if (setup->tuning && !text_equal(setup->tuning, shape->setups.items[0].tuning)) {
            return true;
        }
    }
    return false;
}

// The setups from `first` to `end` are those of one program. One that has no varied key runs once, as it is.
static void add_program(Arena *arena, Plans *plans, const Shape *shape, const Setup *first, const Setup *end,
                        const Forms *forms) {
    const Setup *baseline = shape->setups.items;
    bool names_tuning = tuning_varies(shape);
    if (first == baseline) {
        add_plan(arena, plans, baseline, own_form(baseline), names_tuning);
    }
    for (size_t i = 0; i < (first->moves.count ? forms->count : 1); i++) {
        Form form = first->moves.count ? forms->items[i] : own_form(first);
        for (const Setup *setup = first; setup < end; setup++) {
            if (setup != baseline || (!shape->baseline_is_extra && form != own_form(baseline))) {
                add_plan(arena, plans, setup, form, names_tuning);
            }
        }
    }
}

bool plans_for_run(Arena *arena, const Case *loaded, const Shape *shape, Plans *plans, Error *error) {
    *plans = (Plans){0};
    Forms forms = {0};
    if (!read_forms(arena, &loaded->options.recipe, &forms, error) || !check_values(arena, shape, error)) {
        return false;
    }
    const Setup *last = shape->setups.items + shape->setups.count;
    for (const Setup *first = shape->setups.items, *end = first; first < last; first = end) {
        while (end < last && end->program == first->program) {
            end++;
        }
        add_program(arena, plans, shape, first, end, &forms);
    }
    return plans->count <= MAX_VARIANTS ||
           FAIL(error, EXIT_BAD_INPUT, "%zu variants are past the limit of %d; try fewer forms or values",
                plans->count, MAX_VARIANTS);
}
