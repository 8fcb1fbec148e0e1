#include "case/point_list.h"

#include "base/text.h"
#include "case/space.h"

typedef struct {
    Arena *arena;
    FileCache *files;
    Shape *shape;
    OptionList conditions;
    Error *error;
} Lister;

static CasePoint point_at(Arena *arena, const CaseVariant *variant, OptionList series) {
    return (CasePoint){variant, series, series.count ? space_point_name(arena, &series) : NULL};
}

static bool test(const Lister *lister, Arena *arena, const CaseVariant *variant, OptionList series,
                 const OptionValue **unmet) {
    return space_test(&(CaseNames){arena, variant, series, &lister->shape->variants}, &lister->conditions,
                      unmet, lister->error) ||
           (series.count && FAIL_AT(lister->error, "with %s, ", space_point_name(arena, &series)));
}

static bool refuse_count(Error *error) {
    return FAIL(error, EXIT_BAD_INPUT,
                "there are more variants than the limit of %d; tune fewer values, or search them with "
                "`unswitch tune`",
                MAX_VARIANTS);
}

static bool refuse_empty(const Lister *lister, const CaseVariant *variant, const SpaceAxes *axes,
                         const OptionValue *last) {
    const char *name = variant->entry->name;
    return REFUSE(lister->error, last, "%s%s meet %s%s", axes->count ? "no tuned values" : "the values",
                  arena_format(lister->arena, "%s%s%s", name ? " of " : "", name ? name : "",
                               axes->count ? "" : " do not"),
                  last->value,
                  axes->count && last > lister->conditions.items ? " and the conditions before it" : "");
}

static bool add_points(const Lister *lister, const CaseVariant *variant, const SpaceAxes *axes) {
    CasePoints *points = &lister->shape->spec.points;
    size_t count = space_count(axes);
    if (count > MAX_POINTS_TESTED && lister->conditions.count) {
        return FAIL(lister->error, EXIT_BAD_INPUT,
                    "the tuned values have more combinations than the limit of %d; tune fewer, or search "
                    "them with `unswitch tune`",
                    MAX_POINTS_TESTED);
    }
    size_t before = points->count;
    const OptionValue *last = NULL; // the furthest condition at which a point fell
    for (size_t i = 0; i < count; i++) {
        Arena scratch = {0};
        const OptionValue *unmet = NULL;
        bool ok = test(lister, &scratch, variant, space_at(&scratch, axes, i), &unmet);
        arena_free(&scratch);
        if (!ok || (!unmet && points->count == MAX_VARIANTS)) {
            return ok && refuse_count(lister->error);
        }
        if (!unmet) {
            LIST_ADD(lister->arena, points,
                     point_at(lister->arena, variant, space_at(lister->arena, axes, i)));
        } else if (!last || unmet > last) {
            last = unmet;
        }
    }
    return points->count > before || !last || refuse_empty(lister, variant, axes, last);
}

// The untuned values come first, whether or not they are among the tuned ones, unless a condition rules them
// out.
static bool put_baseline_first(const Lister *lister, const CaseVariant *variant, const SpaceAxes *axes) {
    Arena *arena = lister->arena;
    Shape *shape = lister->shape;
    OptionList series;
    const OptionValue *unmet = NULL;
    if (!space_untuned(arena, axes, variant, &series, lister->error) ||
        !test(lister, arena, variant, series, &unmet)) {
        return false;
    }
    CasePoint untuned = point_at(arena, variant, series);
    if (unmet) {
        LIST_ADD(arena, &shape->warnings,
                 arena_format(arena, "%s does not meet %s, so the baseline is %s.", untuned.tuning,
                              unmet->value, shape->spec.points.items[0].tuning));
        return true;
    }
    CasePoints points = {0};
    LIST_ADD(arena, &points, untuned);
    LIST_EACH (const CasePoint, point, &shape->spec.points) {
        if (!text_equal(point->tuning, untuned.tuning)) {
            LIST_ADD(arena, &points, *point);
        }
    }
    shape->baseline_is_extra = points.count > shape->spec.points.count;
    shape->spec.points = points;
    return true;
}

static const char *macros_name(Arena *arena, const CasePoint *point) {
    OptionList macros = option_all(arena, &point->series, OPTION_DEFINE);
    return space_point_name(arena, &macros);
}

// Points with the same macros share their shaders, or the reason why there are none.
static bool compile_points(const Lister *lister, const OptionList *option_list, CaseVariants *compiled) {
    Arena *arena = lister->arena;
    const CasePoints *points = &lister->shape->spec.points;
    const char **names = ARENA_NEW(arena, const char *, points->count);
    for (size_t i = 0; i < points->count; i++) {
        CasePoint *point = &points->items[i];
        names[i] = macros_name(arena, point);
        size_t twin = 0;
        while (*names[i] && (points->items[twin].variant->entry != point->variant->entry ||
                             !text_equal(names[twin], names[i]))) {
            twin++;
        }
        if (!*names[i]) {
            continue;
        }
        CaseVariant *variant = ARENA_NEW(arena, CaseVariant, 1);
        OptionList macros = option_all(arena, &point->series, OPTION_DEFINE);
        OptionList defined = option_list_join(arena, option_list, &macros);
        if (twin < i) {
            point->variant = points->items[twin].variant;
            point->skip_reason = points->items[twin].skip_reason;
        } else if (case_variant_load(arena, lister->files, &defined, point->variant->entry, variant,
                                     lister->error)) {
            point->variant = variant;
            LIST_ADD(arena, compiled, *variant);
        } else if (i > 0 && lister->error->status == EXIT_BAD_INPUT) {
            point->skip_reason = arena_string(arena, lister->error->message);
        } else {
            return FAIL_AT(lister->error, "with %s, ", point->tuning);
        }
    }
    return true;
}

bool points_list(Arena *arena, FileCache *files, const OptionList *option_list, const PointChoices *choices,
                 Shape *shape, CaseVariants *compiled, Error *error) {
    Lister lister = {arena, files, shape, option_top(arena, option_list, OPTION_WHERE), error};
    *compiled = (CaseVariants){0};
    LIST_EACH (const CaseVariant, variant, &shape->variants) {
        SpaceAxes axes;
        if (!choices &&
            (!space_read(arena, OPTION_TUNE, variant, 1, &axes, error) ||
             !add_points(&lister, variant, &axes) ||
             (variant == shape->variants.items && !put_baseline_first(&lister, variant, &axes)))) {
            return false;
        }
        LIST_ADD(arena, compiled, *variant);
    }
    for (size_t i = 0; choices && i < choices->count; i++) {
        const PointChoice *choice = &choices->items[i];
        LIST_ADD(arena, &shape->spec.points,
                 point_at(arena, &shape->variants.items[choice->variant], choice->series));
    }
    return compile_points(&lister, option_list, compiled);
}
