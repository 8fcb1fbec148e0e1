#include "case/variant_list.h"

#include "base/text.h"
#include "case/space.h"

// FORM_COUNT when the varied keys are in several forms.
static Form own_form(const CasePoint *point) {
    unsigned forms = 0;
    Form last = FORM_SPEC;
    LIST_EACH (const CasePass, pass, &point->passes) {
        LIST_EACH (const Move, move, &pass->moves) {
            last = key_form(move->key);
            forms |= 1U << last;
        }
    }
    return forms & (forms - 1) ? FORM_COUNT : last;
}

// In a case file --values may be meant for `advise`, but as a flag of `run` it is about a varied key.
static bool check_values(Arena *arena, const CasePoint *point, Error *error) {
    LIST_EACH (const CasePass, pass, &point->passes) {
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

// `form` is FORM_COUNT for the shaders as they are.
static void add_plan(Arena *arena, VariantPlans *plans, const CasePoint *point, Form form,
                     bool names_tuning) {
    bool moves = point_move_count(point) > 0;
    VariantPlan plan = {.point = point, .origin = {.has_form = moves && form != FORM_COUNT, .form = form}};
    LIST_EACH (const OptionValue, given, &point->series) {
        params_add_typed(arena, &plan.origin.tuned, space_key(arena, given), given->value);
    }
    StringList parts = {0};
    if (point->variant->entry->name) {
        LIST_ADD(arena, &parts, point->variant->entry->name);
    }
    if (moves) {
        LIST_ADD(arena, &parts, form == FORM_COUNT ? "original" : form_name(form));
    }
    if (point->tuning && names_tuning) {
        LIST_ADD(arena, &parts, point->tuning);
    }
    plan.name = parts.count ? text_join(arena, &parts, ",") : "original";
    LIST_EACH (const CasePass, pass, &point->passes) {
        for (size_t i = 0; form != FORM_COUNT && i < pass->moves.count; i++) {
            LIST_ADD(arena, &plan.placements, (Placement){pass, pass->moves.items[i].key, form});
        }
    }
    LIST_ADD(arena, plans, plan);
}

void plans_add_point(Arena *arena, VariantPlans *plans, const CasePoint *point, Form form) {
    add_plan(arena, plans, point, form == FORM_COUNT ? own_form(point) : form, true);
}

static bool tuning_varies(const Shape *shape) {
    LIST_EACH (const CasePoint, point, &shape->spec.points) {
        if (point->tuning && !text_equal(point->tuning, shape->spec.points.items[0].tuning)) {
            return true;
        }
    }
    return false;
}

// The points from `first` to `end` are those of one variant. A point that has no varied key runs once, as it
// is.
static void add_variant(Arena *arena, VariantPlans *plans, const Shape *shape, const CasePoint *first,
                        const CasePoint *end, const Forms *forms) {
    const CasePoint *baseline = shape->spec.points.items;
    bool names_tuning = tuning_varies(shape);
    if (first == baseline) {
        add_plan(arena, plans, baseline, own_form(baseline), names_tuning);
    }
    for (size_t i = 0; i < forms->count; i++) {
        for (const CasePoint *point = first; point < end; point++) {
            Form form = point_move_count(point) ? forms->items[i] : own_form(point);
            if ((point_move_count(point) || i == 0) &&
                (point != baseline || (!shape->baseline_is_extra && form != own_form(baseline)))) {
                add_plan(arena, plans, point, form, names_tuning);
            }
        }
    }
}

bool plans_for_run(Arena *arena, const Shape *shape, VariantPlans *plans, Error *error) {
    *plans = (VariantPlans){0};
    LIST_EACH (const CasePoint, point, &shape->spec.points) {
        if (!check_values(arena, point, error)) {
            return false;
        }
    }
    const CasePoint *last = shape->spec.points.items + shape->spec.points.count;
    for (const CasePoint *first = shape->spec.points.items, *end = first; first < last; first = end) {
        while (end < last && end->variant->entry == first->variant->entry) {
            end++;
        }
        add_variant(arena, plans, shape, first, end, &shape->spec.forms);
    }
    return plans->count <= MAX_VARIANTS ||
           FAIL(error, EXIT_BAD_INPUT, "%zu variants are past the limit of %d; try fewer forms or values",
                plans->count, MAX_VARIANTS);
}
