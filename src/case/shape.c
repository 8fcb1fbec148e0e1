#include "case/shape.h"

#include "base/path.h"
#include "base/text.h"
#include "case/input_warnings.h"
#include "case/point_list.h"
#include "case/resources.h"
#include "case/unsupported.h"

// Makes the points of one variant, and skips those that its values are at fault for. A failure that all of
// them share, with valid modules, is a mistake in the case.
static bool make_points(Shape *shape, const CaseVariant *variant, MissingInputs *missing, Error *error) {
    const CasePoint *first_failed = NULL;
    bool values_matter = false;
    LIST_EACH (CasePoint, point, &shape->spec.points) {
        if (point->variant->entry != variant->entry) {
            continue;
        }
        size_t missing_before = missing->count;
        bool made = !point->skip_reason && point_make(shape->table, &shape->variants, point, missing, error);
        values_matter |= made || point->has_flaw;
        if (!made && point == shape->spec.points.items) {
            return point->tuning ? FAIL_AT(error, "with %s, ", point->tuning) : false;
        }
        if (!made) {
            missing->count = missing_before;
            point_skip(shape->table->arena, point, point->skip_reason ? point->skip_reason : error->message);
            first_failed = first_failed ? first_failed : point;
        }
    }
    if (values_matter || !first_failed) {
        return true;
    }
    error_set(error, EXIT_BAD_INPUT, "%s", first_failed->skip_reason);
    return first_failed->tuning ? FAIL_AT(error, "with %s, ", first_failed->tuning) : false;
}

static bool make_all_points(Arena *arena, Shape *shape, Error *error) {
    MissingInputs missing = {0};
    bool ok = true;
    LIST_EACH (const CaseVariant, variant, &shape->variants) {
        ok = ok && make_points(shape, variant, &missing, error);
    }
    const CasePoint *baseline = shape->spec.points.items;
    ok =
        ok && resource_table_check_taken(shape->table, error) && missing_check(arena, &missing, error) &&
        (shape->table->is_bare ||
         resources_finish(shape->table,
                          &(CaseNames){arena, baseline->variant, baseline->series, &shape->variants}, error));
    LIST_EACH (const CasePoint, point, &shape->spec.points) {
        ok = ok && resources_check_own(shape->table, &point->resources, error);
        LIST_EACH (const CasePass, pass, &point->passes) {
            shape->free_slot.binding = MAX_OF(shape->free_slot.binding, pass->interface.free_slot.binding);
        }
    }
    return ok;
}

static bool has_form(const Forms *forms, Form form) {
    LIST_EACH (const Form, other, forms) {
        if (*other == form) {
            return true;
        }
    }
    return false;
}

bool case_read_forms(Arena *arena, const OptionList *option_list, Forms *forms, Error *error) {
    OptionList named = option_top(arena, option_list, OPTION_FORMS);
    LIST_EACH (const OptionValue, given, &named) {
        Form form;
        if (!form_parse(given->value, &form, error)) {
            return FAIL_IN(error, given);
        }
        if (!option_last(option_list, OPTION_VARY)) {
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

// Without inputs, a member still needs its value in a form that builds it into the code.
static bool check_built_in_values(Arena *arena, const CaseSpec *spec, Error *error) {
    bool is_constant = has_form(&spec->forms, FORM_SPEC) || has_form(&spec->forms, FORM_BAKED);
    MissingInputs missing = {0};
    LIST_EACH (const CasePoint, point, &spec->points) {
        for (size_t i = 0; !point->skip_reason && i < point->passes.count; i++) {
            const CasePass *pass = &point->passes.items[i];
            LIST_EACH (const Move, move, &pass->moves) {
                bool is_built_in =
                    is_constant || (has_form(&spec->forms, FORM_HOISTED) && !move->hoisted.count);
                if (is_built_in && move->key.member && !pass_has_value(pass, move->key)) {
                    missing_add(
                        arena, &missing, move->key.uniform ? OPTION_UNIFORM : OPTION_PUSH,
                        arena_format(arena, "%s=<%s>", move->key.name, scalar_type_name(move->key.type)),
                        "it is varied, and a constant needs a value");
                }
            }
        }
    }
    return missing_check(arena, &missing, error);
}

static bool open_table(Arena *arena, const Case *loaded, const OptionList *option_list,
                       const CaseVariants *variants, ResourceTable *table, Error *error) {
    if (!loaded->options.settings.compile_only) {
        return resource_table_read(arena, loaded->files, option_list, variants, table, error);
    }
    *table = (ResourceTable){arena, loaded->files, case_shaders_of(arena, variants->items, variants->count),
                             .is_bare = true};
    return true;
}

bool case_open_points(Arena *arena, const Case *loaded, size_t index, const PointChoices *choices,
                      Shape *shape, Error *error) {
    const ShapeEntry *entry = &loaded->shapes.items[index];
    OptionList option_list = option_list_join(arena, &entry->option_list, &entry->swept);
    *shape = (Shape){.name = entry->params.count ? params_format(arena, &entry->params) : NULL};
    shape->queue = loaded->own_queue;
    shape->evict = loaded->own_eviction;
    shape->other_work_bytes = loaded->own_other_work;
    shape->table = ARENA_NEW(arena, ResourceTable, 1);
    CaseVariants compiled;
    if (!case_variants_load(arena, loaded->files, &option_list, &loaded->variants, &shape->variants, error) ||
        !points_list(arena, loaded->files, &option_list, choices, shape, &compiled, error) ||
        !open_table(arena, loaded, &option_list, &compiled, shape->table, error)) {
        return false;
    }
    bool ok = true;
    LIST_EACH (const CaseShader, shader, &shape->table->shaders) {
        ok = ok && shader_check_runnable(arena, shader, error);
    }
    if (!ok || !make_all_points(arena, shape, error) ||
        !case_read_forms(arena, &option_list, &shape->spec.forms, error) ||
        (shape->table->is_bare && !check_built_in_values(arena, &shape->spec, error))) {
        return false;
    }
    const char *stem = path_stem(arena, shape->table->shaders.items[0].path);
    shape->id = shape->name ? arena_format(arena, "%s/%s", stem, shape->name) : stem;
    shape->params = entry->params;
    shape->spec.resources = resources_in_use(shape->table);
    shape->spec.robust = option_is_on(&option_list, OPTION_ROBUST);
    input_warnings_add(arena, shape, &shape->warnings);
    return true;
}

bool case_open_shape(Arena *arena, const Case *loaded, size_t index, Shape *shape, Error *error) {
    return case_open_points(arena, loaded, index, NULL, shape, error);
}

bool case_try_shapes(const Case *loaded, ShapeCheck check, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        Shape shape;
        ok = case_open_shape(&scratch, loaded, i, &shape, error) &&
             (!check || check(&scratch, loaded, &shape, i, error));
        if (!ok && (i > 0 || loaded->names_shapes || loaded->name)) {
            error_prefix(error, "for %s, ", params_format(&scratch, &loaded->shapes.items[i].params));
        }
        arena_free(&scratch);
    }
    return ok;
}
