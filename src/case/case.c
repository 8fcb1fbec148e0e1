#include "case/case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "case/overridden_flags.h"
#include "case/space.h"
#include "case/variant_list.h"
#include "case/words.h"

// ---- Flags over the file

// One case serves both `run` and `advise`: each passes over the keys that are the other's alone.
static Recipe file_under_flags(Arena *arena, const Recipe *file, const Recipe *flags, Command command) {
    Recipe kept = {0};
    LIST_EACH (const Given, given, file) {
        if (option_is_for(given->option, command)) {
            LIST_ADD(arena, &kept, *given);
        }
    }
    return recipe_join(arena, &kept, flags);
}

static bool read_operands(Arena *arena, Case *loaded, CaseFile *file, Error *error) {
    Options *options = &loaded->options;
    Recipe flags = recipe_join(arena, &options->recipe, &(Recipe){0});
    const char *path = NULL;
    LIST_EACH (const char *, operand, &options->operands) {
        if (!case_file_is_named(*operand)) {
            LIST_ADD(arena, &flags,
                     (Given){OPTION_SHADER, .value = *operand, .origin = {*operand, .layer = LAYER_FLAGS}});
        } else if (path) {
            return FAIL(error, EXIT_BAD_INPUT, "%s is a second case file; give one at a time", *operand);
        } else {
            path = *operand;
        }
    }
    if (path) {
        Bytes yaml;
        watchlist_add(loaded->library->watch, path);
        if (!os_read_file(arena, path, MAX_CASE_BYTES, &yaml, error) ||
            !case_file_parse(arena, path, yaml, file, error)) {
            return false;
        }
    }
    options->recipe = file_under_flags(arena, &file->recipe, &flags, options->command);
    return options_settle(arena, options, error);
}

// ---- Shaders

static const char *unique_stem(Arena *arena, const Overrides *earlier, const char *path) {
    StringList taken = {0};
    LIST_EACH (const Override, shader, earlier) {
        LIST_ADD(arena, &taken, shader->name);
    }
    const char *stem = words_stem(arena, path);
    const char *name = stem;
    for (size_t repeat = 2; text_list_has(&taken, name); repeat++) {
        name = arena_format(arena, "%s#%zu", stem, repeat);
    }
    return name;
}

static bool list_shaders(Arena *arena, const CaseFile *file, Case *loaded, Error *error) {
    Recipe shaders = recipe_top(arena, &loaded->options.recipe, OPTION_SHADER);
    if (MAX_OF(shaders.count, file->variants.count) > MAX_VARIANTS) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more variants than the limit of %d", MAX_VARIANTS);
    }
    loaded->shaders = file->variants;
    LIST_EACH (const Override, variant, &file->variants) {
        Recipe own = recipe_all(arena, &variant->recipe, OPTION_SHADER);
        size_t count = own.count ? own.count : shaders.count;
        if (count != 1) {
            return FAIL(error, EXIT_BAD_INPUT, "%s: the variant %s has %zu shaders; give it one `shader`",
                        variant->place, variant->name, count);
        }
    }
    for (size_t i = 0; !file->variants.count && i < shaders.count; i++) {
        Override shader = {shaders.count > 1 ? unique_stem(arena, &loaded->shaders, shaders.items[i].value)
                                             : NULL};
        LIST_ADD(arena, &shader.recipe, shaders.items[i]);
        LIST_ADD(arena, &loaded->shaders, shader);
    }
    if (loaded->shaders.count > 1 && loaded->options.command == COMMAND_ADVISE) {
        return FAIL(error, EXIT_BAD_INPUT, "advise takes one shader, but the case has %zu variants",
                    loaded->shaders.count);
    }
    return loaded->shaders.count || FAIL(error, EXIT_BAD_INPUT, "%s names no shader; add `shader: FILE`",
                                         loaded->options.operands.items[0]);
}

// ---- Shapes

// As a number where that loses nothing, so that a plot can put it on an axis.
static void add_param(Arena *arena, Params *params, const char *name, const char *text) {
    Param number = {name, .number = strtod(text, NULL)};
    bool is_number = isfinite(number.number) && text_equal(param_format_value(arena, &number), text);
    LIST_ADD(arena, params, is_number ? number : (Param){name, text});
}

static bool add_shapes(Arena *arena, Case *loaded, const Override *shape, Error *error) {
    Recipe recipe = recipe_join(arena, &loaded->options.recipe, &shape->recipe);
    Recipe sweeps = recipe_top(arena, &recipe, OPTION_SWEEP);
    Programs programs = {0};
    Axes axes = {0};
    if (sweeps.count &&
        (!programs_load(arena, loaded->library, &recipe, &loaded->shaders, &programs, error) ||
         !series_read(arena, &sweeps, programs.items, programs.count, &axes, error))) {
        return false;
    }
    if (series_count(&axes) > MAX_SHAPES - loaded->shapes.count) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more shapes and swept values than the limit of %d",
                    MAX_SHAPES);
    }
    for (size_t i = 0; i < series_count(&axes); i++) {
        ShapeEntry entry = {.recipe = recipe, .swept = series_at(arena, &axes, i)};
        if (shape->name) {
            add_param(arena, &entry.params, "shape", shape->name);
        }
        LIST_EACH (const Given, given, &entry.swept) {
            add_param(arena, &entry.params, given->key, given->value);
        }
        LIST_ADD(arena, &loaded->shapes, entry);
    }
    return true;
}

static bool try_shape(Arena *scratch, const Case *loaded, size_t index, Error *error) {
    Shape shape;
    Plans plans;
    if (!case_open_shape(scratch, loaded, index, &shape, error)) {
        return false;
    }
    if (loaded->options.command != COMMAND_RUN) {
        return true;
    }
    if (!plans_for_run(scratch, loaded, &shape, &plans, error)) {
        return false;
    }
    if (plans.count * loaded->shapes.count > MAX_VARIANTS_IN_ALL_SHAPES) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%zu variants in each of %zu experiments are past the limit of %d in all", plans.count,
                    loaded->shapes.count, MAX_VARIANTS_IN_ALL_SHAPES);
    }
    return index > 0 || plans_try(scratch, &shape, &plans, error); // the first shape stands for all
}

static bool check_flags_count(Arena *arena, const Case *loaded, const CaseFile *file, Error *error) {
    const Recipe *recipe = &loaded->options.recipe;
    Programs programs;
    return programs_load(arena, loaded->library, &loaded->shapes.items[0].recipe, &loaded->shaders, &programs,
                         error) &&
           overruled_check(arena, recipe, &programs, &file->variants, "variant", error) &&
           overruled_check(arena, recipe, &programs, &file->shapes, "shape", error);
}

static Case empty_case(Arena *arena, const Options *options, Watchlist *watch) {
    Library *library = ARENA_NEW(arena, Library, 1);
    *library = (Library){.arena = arena, .watch = watch};
    return (Case){.options = *options, .library = library};
}

bool case_load(Arena *arena, const Options *options, Watchlist *watch, Case *loaded, Error *error) {
    *loaded = empty_case(arena, options, watch);
    CaseFile file = {0};
    if (!read_operands(arena, loaded, &file, error) || !list_shaders(arena, &file, loaded, error)) {
        return false;
    }
    if (!file.shapes.count) {
        LIST_ADD(arena, &file.shapes, (Override){0});
    }
    LIST_EACH (const Override, shape, &file.shapes) {
        if (!add_shapes(arena, loaded, shape, error)) {
            return false;
        }
    }
    bool ok = check_flags_count(arena, loaded, &file, error);
    for (size_t i = 0; ok && i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        ok = try_shape(&scratch, loaded, i, error);
        arena_free(&scratch);
        if (!ok && (i > 0 || file.shapes.items[0].name)) {
            error_prefix(error, "for %s, ", params_format(arena, &loaded->shapes.items[i].params));
        }
    }
    return ok;
}

bool case_load_shader(Arena *arena, const Options *options, Setup *setup, Error *error) {
    Case loaded = empty_case(arena, options, NULL);
    if (case_file_is_named(options->operands.items[0])) {
        return FAIL(error, EXIT_BAD_INPUT, "%s takes a shader, not a case file",
                    command_table[options->command].name);
    }
    CaseFile file = {0};
    Programs programs;
    Missing not_needed = {0};
    return read_operands(arena, &loaded, &file, error) && list_shaders(arena, &file, &loaded, error) &&
           programs_load(arena, loaded.library, &loaded.options.recipe, &loaded.shaders, &programs, error) &&
           setup_make(arena, programs.items, &(Recipe){0}, &(Buffers){0}, setup, &not_needed, error);
}
