// Opens one shape of a case: its programs, its buffers, and a setup for each tuned value.
#include "base/text.h"
#include "case/case.h"
#include "case/input_warnings.h"
#include "case/resources.h"
#include "case/space.h"
#include "case/words.h"

typedef struct {
    Arena *arena;
    Buffers supplied;
    Missing missing;
    Shape *shape;
    Error *error;
} Opening;

static bool check_runnable(Arena *arena, const Program *program, Error *error) {
    LIST_EACH (const EntryPoint, entry, &program->interface.entries) {
        if (entry->is_compute && text_equal(entry->name, program->interface.entry)) {
            return !program->interface.unsupported.count ||
                   FAIL(error, EXIT_BAD_INPUT,
                        "%s uses %s; only storage and uniform buffers can be supplied so far", program->path,
                        words_list(arena, &program->interface.unsupported, "and"));
        }
    }
    return FAIL(error, EXIT_BAD_INPUT, "%s: the entry point %s is not a compute shader", program->path,
                program->interface.entry);
}

// The values that the tuned keys have without --tune. One that has none takes the first of its list.
static bool untuned_values(Opening *opening, const Program *program, const Axes *axes, Recipe *series) {
    Arena *arena = opening->arena;
    *series = series_at(arena, axes, 0);
    Setup untuned;
    Missing ignored = {0};
    if (axes->count &&
        !setup_make(arena, program, &(Recipe){0}, &opening->supplied, &untuned, &ignored, opening->error)) {
        return false;
    }
    for (size_t i = 0; i < axes->count; i++) {
        const Axis *axis = &axes->items[i];
        Target target;
        Scalar value;
        if (target_find(arena, &untuned.interface, OPTION_TUNE, axis->given.key, &target, opening->error) ==
                KEY_FOUND &&
            setup_read(&untuned, &target, &value)) {
            series->items[i] = series_value(arena, axis, value);
        }
    }
    return true;
}

// Only lists the setup: setups are made once the list has stopped growing.
static void list_setup(Opening *opening, const Program *program, Recipe series) {
    const char *tuning = series.count ? series_name(opening->arena, &series) : NULL;
    LIST_ADD(opening->arena, &opening->shape->setups,
             (Setup){.program = program, .tuning = tuning, .series = series});
}

static bool list_setups(Opening *opening, const Program *program) {
    Shape *shape = opening->shape;
    Recipe tuned = recipe_top(opening->arena, &program->recipe, OPTION_TUNE);
    Axes axes;
    if (!series_read(opening->arena, &tuned, program, 1, &axes, opening->error)) {
        return false;
    }
    if (series_count(&axes) > MAX_VARIANTS || shape->setups.count + series_count(&axes) > MAX_VARIANTS) {
        return FAIL(opening->error, EXIT_BAD_INPUT,
                    "there are more variants than the limit of %d; tune fewer values", MAX_VARIANTS);
    }
    bool is_first = !shape->setups.count;
    if (is_first) {
        Recipe series;
        if (!untuned_values(opening, program, &axes, &series)) {
            return false;
        }
        list_setup(opening, program, series);
        shape->baseline_is_extra = true;
    }
    for (size_t i = 0; i < series_count(&axes); i++) {
        list_setup(opening, program, series_at(opening->arena, &axes, i));
        if (is_first &&
            text_equal(shape->setups.items[shape->setups.count - 1].tuning, shape->setups.items[0].tuning)) {
            shape->setups.count--;
            shape->baseline_is_extra = false;
        }
    }
    return true;
}

static bool make_setup(Opening *opening, Setup *setup) {
    const Setup listed = *setup;
    if (!setup_make(opening->arena, listed.program, &listed.series, &opening->supplied, setup,
                    &opening->missing, opening->error) ||
        !buffers_check(opening->arena, &opening->supplied, &setup->interface, listed.program->path,
                       &opening->missing, opening->error)) {
        return listed.tuning ? FAIL_AT(opening->error, "with %s, ", listed.tuning) : false;
    }
    setup->tuning = listed.tuning;
    Slot *free_slot = &opening->shape->free_slot;
    free_slot->binding = MAX_OF(free_slot->binding, spirv_free_slot(&setup->interface).binding);
    return true;
}

bool case_open_shape(Arena *arena, const Case *loaded, size_t index, Shape *shape, Error *error) {
    const ShapeEntry *entry = &loaded->shapes.items[index];
    Recipe recipe = recipe_join(arena, &entry->recipe, &entry->swept);
    *shape = (Shape){.name = entry->params.count ? params_format(arena, &entry->params) : NULL};
    Opening opening = {arena, .shape = shape, .error = error};
    Programs programs;
    if (!programs_load(arena, loaded->library, &recipe, &loaded->shaders, &programs, error)) {
        return false;
    }
    bool ok = true;
    LIST_EACH (const Program, program, &programs) {
        ok = ok && check_runnable(arena, program, error);
    }
    ok = ok && buffers_read(arena, loaded->library, &recipe, &programs, &opening.supplied, error);
    LIST_EACH (const Program, program, &programs) {
        ok = ok && list_setups(&opening, program);
    }
    LIST_EACH (Setup, setup, &shape->setups) {
        ok = ok && make_setup(&opening, setup);
    }
    if (!ok || !missing_check(arena, &opening.missing, error)) {
        return false;
    }
    const char *stem = words_stem(arena, programs.items[0].path);
    shape->experiment =
        (Experiment){.id = shape->name ? arena_format(arena, "%s/%s", stem, shape->name) : stem,
                     .params = entry->params,
                     .buffers = buffers_in_use(arena, &opening.supplied, &programs),
                     .robust = recipe_is_on(&recipe, OPTION_ROBUST)};
    shape->experiment.warnings = doubts_about(arena, shape);
    return true;
}
