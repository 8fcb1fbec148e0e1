#include "case/variant_list.h"

#include "base/text.h"

// FORM_COUNT when some varied keys are constants and others are pushed.
static Form own_form(const CasePass *pass) {
    size_t constants = 0;
    LIST_EACH (const Move, move, &pass->moves) {
        constants += move->key.constant != NULL;
    }
    return constants == pass->moves.count ? FORM_SPEC : constants ? FORM_COUNT : FORM_PUSH;
}

// In a case file --values may be meant for `advise`, but as a flag of `run` it is about a varied key.
static bool check_values(Arena *arena, const Shape *shape, Error *error) {
    LIST_EACH (const CasePass, pass, &shape->spec.passes) {
        LIST_EACH (const OptionValue, given, &pass->shader->option_list) {
            Key key;
            if (given->option == OPTION_VALUES && given->origin.layer == LAYER_FLAGS &&
                key_find(arena, &pass->interface, given->key, KEYS_ALL, &key, error) == KEY_FOUND &&
                !pass_is_varied(pass, key)) {
                return REFUSE(error, given,
                              "the key is not varied; add it to --vary, or use --sweep to time each value");
            }
        }
    }
    return true;
}

// `form` is FORM_COUNT for the shader as it is.
static void add_plan(Arena *arena, VariantPlans *plans, const CasePass *pass, Form form, bool names_tuning) {
    VariantPlan plan = {.pass = pass,
                        .origin = {.has_form = pass->moves.count && form != FORM_COUNT, .form = form}};
    LIST_EACH (const OptionValue, given, &pass->series) {
        params_add_typed(arena, &plan.origin.tuned, given->key, given->value);
    }
    StringList parts = {0};
    if (pass->shader->name) {
        LIST_ADD(arena, &parts, pass->shader->name);
    }
    if (pass->moves.count) {
        LIST_ADD(arena, &parts, form == FORM_COUNT ? "original" : form_name(form));
    }
    if (pass->tuning && names_tuning) {
        LIST_ADD(arena, &parts, pass->tuning);
    }
    plan.name = parts.count ? text_join(arena, &parts, ",") : "original";
    for (size_t i = 0; form != FORM_COUNT && i < pass->moves.count; i++) {
        LIST_ADD(arena, &plan.placements, (Placement){pass->moves.items[i].key, form});
    }
    LIST_ADD(arena, plans, plan);
}

static bool tuning_varies(const Shape *shape) {
    LIST_EACH (const CasePass, pass, &shape->spec.passes) {
        if (pass->tuning && !text_equal(pass->tuning, shape->spec.passes.items[0].tuning)) {
            return true;
        }
    }
    return false;
}

// The passes from `first` to `end` are those of one shader. A pass that has no varied key runs once, as it
// is.
static void add_shader(Arena *arena, VariantPlans *plans, const Shape *shape, const CasePass *first,
                       const CasePass *end, const Forms *forms) {
    const CasePass *baseline = shape->spec.passes.items;
    bool names_tuning = tuning_varies(shape);
    if (first == baseline) {
        add_plan(arena, plans, baseline, own_form(baseline), names_tuning);
    }
    for (size_t i = 0; i < forms->count; i++) {
        for (const CasePass *pass = first; pass < end; pass++) {
            Form form = pass->moves.count ? forms->items[i] : own_form(pass);
            if ((pass->moves.count || i == 0) &&
                (pass != baseline || (!shape->baseline_is_extra && form != own_form(baseline)))) {
                add_plan(arena, plans, pass, form, names_tuning);
            }
        }
    }
}

bool plans_for_run(Arena *arena, const Shape *shape, VariantPlans *plans, Error *error) {
    *plans = (VariantPlans){0};
    if (!check_values(arena, shape, error)) {
        return false;
    }
    const CasePass *last = shape->spec.passes.items + shape->spec.passes.count;
    for (const CasePass *first = shape->spec.passes.items, *end = first; first < last; first = end) {
        while (end < last && end->shader == first->shader) {
            end++;
        }
        add_shader(arena, plans, shape, first, end, &shape->spec.forms);
    }
    return plans->count <= MAX_VARIANTS ||
           FAIL(error, EXIT_BAD_INPUT, "%zu variants are past the limit of %d; try fewer forms or values",
                plans->count, MAX_VARIANTS);
}
