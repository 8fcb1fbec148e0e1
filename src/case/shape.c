#include "case/shape.h"

#include "base/path.h"
#include "base/text.h"
#include "case/input_warnings.h"
#include "case/resources.h"
#include "case/space.h"
#include "case/unsupported.h"

typedef struct {
    Arena *arena;
    Resources supplied;
    MissingInputs missing;
    Shape *shape;
    Error *error;
} Opening;

// The values that the tuned keys have without --tune. One that has none takes the first of its list.
static bool untuned_values(Opening *opening, const CaseShader *shader, const SpaceAxes *axes,
                           OptionList *series) {
    Arena *arena = opening->arena;
    *series = space_at(arena, axes, 0);
    CasePass untuned;
    MissingInputs ignored = {0};
    if (axes->count &&
        !pass_make(arena, shader, &(OptionList){0}, &opening->supplied, &untuned, &ignored, opening->error)) {
        return false;
    }
    for (size_t i = 0; i < axes->count; i++) {
        const SpaceAxis *axis = &axes->items[i];
        KeyTarget target;
        Scalar value;
        if (target_find(arena, &untuned.interface, OPTION_TUNE, axis->given.key, &target, opening->error) ==
                KEY_FOUND &&
            pass_read(&untuned, &target, &value)) {
            series->items[i] = space_value(arena, axis, value);
        }
    }
    return true;
}

// Only lists the pass: passes are made once the list has stopped growing.
static void list_pass(Opening *opening, const CaseShader *shader, OptionList series) {
    const char *tuning = series.count ? space_point_name(opening->arena, &series) : NULL;
    LIST_ADD(opening->arena, &opening->shape->spec.passes,
             (CasePass){.shader = shader, .tuning = tuning, .series = series});
}

static bool list_passes(Opening *opening, const CaseShader *shader) {
    Shape *shape = opening->shape;
    OptionList tuned = option_top(opening->arena, &shader->option_list, OPTION_TUNE);
    SpaceAxes axes;
    if (!space_read(opening->arena, &tuned, shader, 1, &axes, opening->error)) {
        return false;
    }
    if (space_count(&axes) > MAX_VARIANTS || shape->spec.passes.count + space_count(&axes) > MAX_VARIANTS) {
        return FAIL(opening->error, EXIT_BAD_INPUT,
                    "there are more variants than the limit of %d; tune fewer values", MAX_VARIANTS);
    }
    bool is_first = !shape->spec.passes.count;
    if (is_first) {
        OptionList series;
        if (!untuned_values(opening, shader, &axes, &series)) {
            return false;
        }
        list_pass(opening, shader, series);
        shape->baseline_is_extra = true;
    }
    for (size_t i = 0; i < space_count(&axes); i++) {
        list_pass(opening, shader, space_at(opening->arena, &axes, i));
        if (is_first && text_equal(shape->spec.passes.items[shape->spec.passes.count - 1].tuning,
                                   shape->spec.passes.items[0].tuning)) {
            shape->spec.passes.count--;
            shape->baseline_is_extra = false;
        }
    }
    return true;
}

static bool make_pass(Opening *opening, CasePass *pass) {
    const CasePass listed = *pass;
    size_t missing_before = opening->missing.count;
    bool made = pass_make(opening->arena, listed.shader, &listed.series, &opening->supplied, pass,
                          &opening->missing, opening->error) &&
                resources_check(opening->arena, &opening->supplied, &pass->interface, listed.shader->path,
                                &opening->missing, opening->error);
    pass->tuning = listed.tuning;
    // Constants that are still to be given may be the flaw's cause, and are the better thing to report.
    bool awaits_constants = false;
    for (size_t i = missing_before; i < opening->missing.count; i++) {
        OptionId option = opening->missing.items[i].option;
        awaits_constants |= option == OPTION_SPEC || option == OPTION_LOCAL;
    }
    if (pass->interface.flaw && !awaits_constants) {
        made = FAIL(opening->error, EXIT_BAD_INPUT, "%s: %s", listed.shader->path, pass->interface.flaw);
    }
    if (!made) {
        opening->missing.count = missing_before;
        return false;
    }
    Slot *free_slot = &opening->shape->free_slot;
    free_slot->binding = MAX_OF(free_slot->binding, pass->interface.free_slot.binding);
    return true;
}

// Makes the passes of one shader, and skips those that its values are at fault for. A failure that all of
// them share, with a valid module, is a mistake in the case.
static bool make_passes(Opening *opening, const CaseShader *shader) {
    CaseSpec *spec = &opening->shape->spec;
    const CasePass *first_failed = NULL;
    bool values_matter = false;
    LIST_EACH (CasePass, pass, &spec->passes) {
        if (pass->shader != shader) {
            continue;
        }
        bool made = make_pass(opening, pass);
        values_matter |= made || pass->interface.flaw;
        if (!made && pass == spec->passes.items) {
            return pass->tuning ? FAIL_AT(opening->error, "with %s, ", pass->tuning) : false;
        }
        if (!made) {
            pass_skip(opening->arena, pass, opening->error->message);
            first_failed = first_failed ? first_failed : pass;
        }
    }
    if (values_matter || !first_failed) {
        return true;
    }
    error_set(opening->error, EXIT_BAD_INPUT, "%s", first_failed->skip_reason);
    return first_failed->tuning ? FAIL_AT(opening->error, "with %s, ", first_failed->tuning) : false;
}

static bool has_form(const Forms *forms, Form form) {
    LIST_EACH (const Form, other, forms) {
        if (*other == form) {
            return true;
        }
    }
    return false;
}

static bool read_forms(Arena *arena, const OptionList *option_list, Forms *forms, Error *error) {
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

bool case_open_shape(Arena *arena, const Case *loaded, size_t index, Shape *shape, Error *error) {
    const ShapeEntry *entry = &loaded->shapes.items[index];
    OptionList option_list = option_list_join(arena, &entry->option_list, &entry->swept);
    *shape = (Shape){.name = entry->params.count ? params_format(arena, &entry->params) : NULL};
    Opening opening = {arena, .shape = shape, .error = error};
    CaseShaders shaders;
    if (!case_shaders_load(arena, loaded->files, &option_list, &loaded->shaders, &shaders, error)) {
        return false;
    }
    bool ok = true;
    LIST_EACH (const CaseShader, shader, &shaders) {
        ok = ok && shader_check_runnable(arena, shader, error);
    }
    ok = ok && resources_read(arena, loaded->files, &option_list, &shaders, &opening.supplied, error);
    LIST_EACH (const CaseShader, shader, &shaders) {
        ok = ok && list_passes(&opening, shader);
    }
    LIST_EACH (const CaseShader, shader, &shaders) {
        ok = ok && make_passes(&opening, shader);
    }
    if (!ok || !missing_check(arena, &opening.missing, error) ||
        !read_forms(arena, &option_list, &shape->spec.forms, error)) {
        return false;
    }
    const char *stem = path_stem(arena, shaders.items[0].path);
    shape->id = shape->name ? arena_format(arena, "%s/%s", stem, shape->name) : stem;
    shape->params = entry->params;
    shape->spec.resources = resources_in_use(arena, &opening.supplied, &shaders);
    shape->spec.robust = option_is_on(&option_list, OPTION_ROBUST);
    shape->warnings = input_warnings(arena, shape);
    return true;
}

bool case_try_shapes(const Case *loaded, ShapeCheck check, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        Shape shape;
        ok = case_open_shape(&scratch, loaded, i, &shape, error) &&
             (!check || check(&scratch, loaded, &shape, i, error));
        if (!ok && (i > 0 || loaded->names_shapes)) {
            error_prefix(error, "for %s, ", params_format(&scratch, &loaded->shapes.items[i].params));
        }
        arena_free(&scratch);
    }
    return ok;
}
