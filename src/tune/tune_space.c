#include "tune/tune_space.h"

#include "base/text.h"
#include "case/variant_build.h"

#define VARIANT_AXIS "variant"
#define FORM_AXIS "form"

static size_t variant_at(const TuneSpace *space, const GridPoint *point) {
    return space->variants.count > 1 ? point->at[0] : 0;
}

static Form form_at(const TuneSpace *space, const GridPoint *point) {
    return space->forms.count ? space->forms.items[point->at[space->variants.count > 1]] : FORM_COUNT;
}

static PointChoice choice_at(Arena *arena, const TuneSpace *space, const GridPoint *point) {
    const TunedVariant *variant = &space->variants.items[variant_at(space, point)];
    PointChoice choice = {variant_at(space, point), space_at(arena, &variant->axes, 0)};
    for (size_t i = 0; i < variant->axes.count; i++) {
        choice.series.items[i].value = variant->axes.items[i].values.items[point->at[variant->grid_axes[i]]];
    }
    return choice;
}

static Params values_of(Arena *arena, const TuneSpace *space, const PointChoice *choice, Form form) {
    Params values = {0};
    if (space->variants.count > 1) {
        params_add_typed(arena, &values, VARIANT_AXIS, space->axes.items[0].values.items[choice->variant]);
    }
    if (space->forms.count) {
        params_add_typed(arena, &values, FORM_AXIS, form == FORM_COUNT ? "original" : form_name(form));
    }
    LIST_EACH (const OptionValue, given, &choice->series) {
        params_add_typed(arena, &values, space_key(arena, given), given->value);
    }
    return values;
}

Params tune_space_values(Arena *arena, const TuneSpace *space, const GridPoint *point) {
    PointChoice choice = choice_at(arena, space, point);
    return values_of(arena, space, &choice, form_at(space, point));
}

// Takes the first value of an axis that has no such one.
static GridPoint point_like(const TuneSpace *space, const Params *values) {
    Arena scratch = {0};
    GridPoint point = {0};
    for (size_t i = 0; i < space->axes.count; i++) {
        const TuneAxis *axis = &space->axes.items[i];
        const Param *param = params_find(values, axis->name);
        const char *text = param ? param_format_value(&scratch, param) : NULL;
        for (size_t value = 0; value < axis->values.count; value++) {
            point.at[i] = text_equal(axis->values.items[value], text) ? (uint16_t)value : point.at[i];
        }
    }
    arena_free(&scratch);
    return point;
}

bool tune_space_find(const TuneSpace *space, const Params *values, GridPoint *point) {
    Arena scratch = {0};
    *point = point_like(space, values);
    Params found = tune_space_values(&scratch, space, point);
    bool is_there = params_equal(&found, values) && grid_allows(&space->grid, point);
    arena_free(&scratch);
    return is_there;
}

// ---- Axes

static void add_axis(Arena *arena, TuneSpace *space, TuneAxis axis) {
    double *numbers = axis.fixed_by == OPTION_COUNT ? NULL : ARENA_NEW(arena, double, axis.values.count);
    for (size_t i = 0; numbers && i < axis.values.count; i++) {
        Scalar value = {0};
        bool is_number = scalar_parse(axis.values.items[i], SCALAR_F64, &value, &(Error){0});
        numbers[i] = scalar_to_double(value);
        numbers = is_number && numbers[i] - numbers[i] == 0 ? numbers : NULL;
    }
    LIST_ADD(arena, &space->axes, axis);
    LIST_ADD(arena, &space->grid.axes, (GridAxis){axis.values.count, numbers});
}

static OptionId option_that_fixes(const SpaceAxis *axis) {
    return !axis->owner           ? axis->given.option
           : axis->target.uniform ? OPTION_UNIFORM
           : axis->target.member  ? OPTION_PUSH
                                  : OPTION_SPEC;
}

// Variants share the axis of a key, whose values are those that the first of them reads.
static bool add_variant(Arena *arena, TuneSpace *space, const CaseVariant *variant, Error *error) {
    TunedVariant tuned = {0};
    if (!space_read(arena, OPTION_TUNE, variant, 1, &tuned.axes, error)) {
        return false;
    }
    tuned.grid_axes = ARENA_NEW(arena, size_t, tuned.axes.count);
    for (size_t i = 0; i < tuned.axes.count; i++) {
        SpaceAxis *axis = &tuned.axes.items[i];
        const char *name = space_key(arena, &axis->given);
        size_t at = 0;
        while (at < space->axes.count && !text_equal(space->axes.items[at].name, name)) {
            at++;
        }
        if (at == MAX_GRID_AXES) {
            return REFUSE(error, &axis->given, "more keys are tuned than the limit of %d", MAX_GRID_AXES);
        }
        if (at == space->axes.count) {
            add_axis(arena, space, (TuneAxis){name, axis->values, option_that_fixes(axis), *axis});
        } else if (space->axes.items[at].fixed_by == OPTION_COUNT) {
            return REFUSE(error, &axis->given,
                          "that is what tune calls the %s; write spec:%s or push:%s, or rename the let", name,
                          name, name);
        }
        axis->values = space->axes.items[at].values;
        tuned.grid_axes[i] = at;
    }
    LIST_ADD(arena, &space->variants, tuned);
    return true;
}

static bool add_axes(Arena *arena, TuneSpace *space, const CaseVariants *variants, Error *error) {
    const OptionList *option_list = &space->loaded->options.option_list;
    TuneAxis names = {VARIANT_AXIS, .fixed_by = OPTION_COUNT};
    TuneAxis forms = {FORM_AXIS, .fixed_by = OPTION_COUNT};
    if (!case_read_forms(arena, option_list, &space->forms, error)) {
        return false;
    }
    space->forms.count = option_last(option_list, OPTION_VARY) ? space->forms.count : 0;
    LIST_EACH (const CaseVariant, variant, variants) {
        LIST_ADD(arena, &names.values, variant->entry->name);
    }
    LIST_EACH (const Form, form, &space->forms) {
        LIST_ADD(arena, &forms.values, form_name(*form));
    }
    if (variants->count > 1) {
        add_axis(arena, space, names);
    }
    if (space->forms.count) {
        add_axis(arena, space, forms);
    }
    bool ok = true;
    LIST_EACH (const CaseVariant, variant, variants) {
        ok = ok && add_variant(arena, space, variant, error);
    }
    return ok &&
           (space->axes.count ||
            FAIL(error, EXIT_BAD_INPUT, "nothing is tuned; add --tune KEY=VALUES, or `tune` to the case"));
}

static void pin_lacking_keys(TuneSpace *space, size_t index) {
    const TunedVariant *variant = &space->variants.items[index];
    uint32_t own = 0;
    for (size_t i = 0; i < variant->axes.count; i++) {
        own |= 1U << variant->grid_axes[i];
    }
    for (size_t axis = 0; axis < space->axes.count; axis++) {
        if (space->axes.items[axis].fixed_by != OPTION_COUNT && !(own >> axis & 1U)) {
            conditions_pin(&space->conditions, index, axis);
        }
    }
}

// ---- Shapes

static void warn_of_lacking_values(Arena *arena, const SpaceAxes *axes, const CaseVariant *variant,
                                   TunedShape *shape) {
    LIST_EACH (const SpaceAxis, axis, axes) {
        if (!space_has_untuned(arena, axis, variant)) {
            LIST_ADD(arena, &shape->warnings,
                     arena_format(arena,
                                  "The case gives %s no value, so the first of its list stands for the "
                                  "present one. To compare with yours, add %s %s=VALUE.",
                                  space_key(arena, &axis->given), option_table[option_that_fixes(axis)].flag,
                                  axis->given.key));
        }
    }
}

// Its opening gets the untuned values.
static bool add_shape(Arena *arena, TuneSpace *space, const ShapeEntry *entry, CaseVariants *variants,
                      Error *error) {
    const Case *loaded = space->loaded;
    OptionList option_list = option_list_join(arena, &entry->option_list, &entry->swept);
    OptionList conditions = option_top(arena, &option_list, OPTION_WHERE);
    if (!case_variants_load(arena, loaded->files, &option_list, &loaded->variants, variants, error) ||
        (!space->shapes.count && !add_axes(arena, space, variants, error))) {
        return false;
    }
    TunedShape shape = {0};
    for (size_t i = 0; i < variants->count; i++) {
        const TunedVariant *tuned = &space->variants.items[i];
        ConditionScope *scope = ARENA_NEW(arena, ConditionScope, 1);
        *scope = (ConditionScope){
            {arena, &variants->items[i], .others = variants}, &tuned->axes, tuned->grid_axes, i};
        SpaceAxes own = space_for_shape(arena, &tuned->axes, &variants->items[i]);
        bool ok = space_untuned(arena, &own, &variants->items[i], &scope->names.series, error);
        LIST_EACH (const OptionValue, condition, &conditions) {
            ok = ok && conditions_add(&space->conditions, scope, condition, error);
        }
        if (!ok) {
            return false;
        }
        if (i == 0) {
            warn_of_lacking_values(arena, &own, variants->items, &shape);
        }
        if (!space->shapes.count) {
            pin_lacking_keys(space, i);
        }
        LIST_ADD(arena, &shape.opening, (PointChoice){i, scope->names.series});
    }
    LIST_ADD(arena, &space->shapes, shape);
    return true;
}

static bool open_grid(Arena *arena, TuneSpace *space, Error *error) {
    size_t blamed = 0;
    if (grid_open(arena, &space->grid, &blamed)) {
        return true;
    }
    while (!space->conditions.sources.items[blamed]) { // a pin is never at fault
        blamed--;
    }
    const OptionValue *condition = space->conditions.sources.items[blamed];
    return REFUSE(
        error, condition, "%s %s%s%s%s",
        space->grid.is_exact ? "no tuned values meet" : "a long search found no tuned values that meet",
        condition->value,
        condition != space->conditions.sources.items[0] && blamed ? " and the conditions before it" : "",
        space->shapes.count > 1 ? " in every shape" : "",
        space->grid.is_exact ? "" : ". Work a key out from the others with let, or split the condition");
}

// Values that a condition rules out may not be safe to run, so a point near them takes their place.
static bool settle_opening(Arena *arena, TuneSpace *space, TunedShape *shape, const CaseVariants *variants,
                           Error *error) {
    enum { DRAWS = 1000 };
    OptionList conditions = option_top(arena, &variants->items->option_list, OPTION_WHERE);
    LIST_EACH (PointChoice, choice, &shape->opening) {
        const OptionValue *unmet = NULL;
        if (!space_test(&(CaseNames){arena, &variants->items[choice->variant], choice->series, variants},
                        &conditions, &unmet, error)) {
            return false;
        }
        Random random = {0};
        Params untuned = values_of(arena, space, choice, FORM_COUNT);
        GridPoint point = point_like(space, &untuned);
        bool is_found = !unmet || grid_repair(&space->grid, &random, variants->count > 1, &point);
        for (int i = 0; !is_found && i < DRAWS; i++) {
            point = grid_draw(&space->grid, &random);
            is_found = variant_at(space, &point) == choice->variant;
        }
        if (!is_found) {
            return REFUSE(error, unmet, "no tuned values of %s were found that meet the conditions",
                          variants->items[choice->variant].entry->name);
        }
        const char *before = space_point_name(arena, &choice->series);
        *choice = unmet ? choice_at(arena, space, &point) : *choice;
        if (unmet && choice == shape->opening.items) {
            LIST_ADD(arena, &shape->warnings,
                     arena_format(arena, "%s does not meet %s, so %s stands for the present values.", before,
                                  unmet->value, space_point_name(arena, &choice->series)));
        }
    }
    return true;
}

static bool try_shape(Arena *arena, TuneSpace *space, size_t index, Error *error) {
    Arena scratch = {0};
    TunedShape *tuned = &space->shapes.items[index];
    Shape shape;
    VariantPlans plans;
    bool ok = case_open_points(&scratch, space->loaded, index, &tuned->opening, &shape, error) &&
              plans_for_run(&scratch, &shape, &plans, error) &&
              (index > 0 || plans_try(&scratch, &shape, &plans, error));
    if (ok) {
        const VariantOrigin *origin = &plans.items[0].origin;
        tuned->present =
            values_of(arena, space, tuned->opening.items, origin->has_form ? origin->form : FORM_COUNT);
    }
    arena_free(&scratch);
    return ok;
}

static bool blame_shape(Arena *arena, const ShapeEntry *entry, Error *error) {
    return entry->params.count && FAIL_AT(error, "for %s, ", params_format(arena, &entry->params));
}

bool tune_space_open(Arena *arena, const Case *loaded, TuneSpace *space, Error *error) {
    *space = (TuneSpace){loaded, .conditions = {arena, &space->grid}};
    size_t count = loaded->shapes.count;
    if (count > MAX_TUNED_SHAPES) {
        return FAIL(error, EXIT_BAD_INPUT, "there are %zu shapes and swept values, and tune takes at most %d",
                    count, MAX_TUNED_SHAPES);
    }
    CaseVariants *variants = ARENA_NEW(arena, CaseVariants, count);
    for (size_t i = 0; i < count; i++) {
        if (!add_shape(arena, space, &loaded->shapes.items[i], &variants[i], error)) {
            return i > 0 && blame_shape(arena, &loaded->shapes.items[i], error);
        }
    }
    if (!open_grid(arena, space, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!settle_opening(arena, space, &space->shapes.items[i], &variants[i], error) ||
            !try_shape(arena, space, i, error)) {
            return blame_shape(arena, &loaded->shapes.items[i], error);
        }
    }
    return true;
}

void tune_space_close(TuneSpace *space) {
    conditions_release(&space->conditions);
}

bool tune_space_experiment(Arena *arena, const TuneSpace *space, size_t shape, const GridPoints *points,
                           uint32_t push_limit, Experiment *experiment, Error *error) {
    const TunedShape *tuned = &space->shapes.items[shape];
    PointChoices choices = tuned->opening;
    choices.capacity = choices.count; // so that adding makes a copy
    LIST_EACH (const GridPoint, point, points) {
        LIST_ADD(arena, &choices, choice_at(arena, space, point));
    }
    Shape opened;
    if (!case_open_points(arena, space->loaded, shape, &choices, &opened, error)) {
        return false;
    }
    LIST_EACH (const char *const, warning, &tuned->warnings) {
        LIST_ADD(arena, &opened.warnings, *warning);
    }
    VariantPlans plans = {0};
    plans_add_point(arena, &plans, opened.spec.points.items, FORM_COUNT);
    plans.items[0].name = params_format(arena, &tuned->present);
    for (size_t i = 0; i < points->count; i++) {
        Params values = tune_space_values(arena, space, &points->items[i]);
        const char *name = params_format(arena, &values);
        if (!text_equal(name, plans.items[0].name)) {
            plans_add_point(arena, &plans, &opened.spec.points.items[tuned->opening.count + i],
                            form_at(space, &points->items[i]));
            plans.items[plans.count - 1].name = name;
        }
    }
    return plans_to_experiment(arena, &opened, &plans, push_limit, experiment, error);
}
