#include "case/case.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "case/overridden_flags.h"
#include "case/space.h"

// ---- Flags over the file

// One case serves `run`, `advise` and `rewrite`: each passes over the keys that it has no use for.
static OptionList file_under_flags(Arena *arena, const OptionList *file, const OptionList *flags,
                                   Command command) {
    OptionList kept = {0};
    LIST_EACH (const OptionValue, given, file) {
        if (option_is_for(given->option, command)) {
            LIST_ADD(arena, &kept, *given);
        }
    }
    return option_list_join(arena, &kept, flags);
}

static bool read_operands(Arena *arena, Case *loaded, CaseFile *file, Error *error) {
    Options *options = &loaded->options;
    OptionList flags = option_list_join(arena, &options->option_list, &(OptionList){0});
    const char *path = NULL;
    LIST_EACH (const char *, operand, &options->operands) {
        if (!case_file_is_named(*operand)) {
            LIST_ADD(
                arena, &flags,
                (OptionValue){OPTION_SHADER, .value = *operand, .origin = {*operand, .layer = LAYER_FLAGS}});
        } else if (path) {
            return FAIL(error, EXIT_BAD_INPUT, "%s is a second case file; give one at a time", *operand);
        } else {
            path = *operand;
        }
    }
    if (path) {
        Bytes yaml;
        if (!file_cache_data(loaded->files, path, MAX_CASE_BYTES, &yaml, error) ||
            !case_file_parse(arena, path, yaml, file, error)) {
            return false;
        }
    }
    options->option_list = file_under_flags(arena, &file->option_list, &flags, options->command);
    return options_settle(arena, options, error);
}

// ---- Shaders

static const char *unique_stem(Arena *arena, const Overrides *earlier, const char *path) {
    StringList taken = {0};
    LIST_EACH (const Override, shader, earlier) {
        LIST_ADD(arena, &taken, shader->name);
    }
    const char *stem = path_stem(arena, path);
    const char *name = stem;
    for (size_t repeat = 2; text_list_has(&taken, name); repeat++) {
        name = arena_format(arena, "%s#%zu", stem, repeat);
    }
    return name;
}

static bool list_shaders(Arena *arena, const CaseFile *file, Case *loaded, Error *error) {
    OptionList shaders = option_top(arena, &loaded->options.option_list, OPTION_SHADER);
    if (MAX_OF(shaders.count, file->variants.count) > MAX_VARIANTS) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more variants than the limit of %d", MAX_VARIANTS);
    }
    loaded->shaders = file->variants;
    LIST_EACH (const Override, variant, &file->variants) {
        OptionList own = option_all(arena, &variant->option_list, OPTION_SHADER);
        size_t count = own.count ? own.count : shaders.count;
        if (count != 1) {
            return FAIL(error, EXIT_BAD_INPUT, "%s: the variant %s has %zu shaders; give it one `shader`",
                        variant->place, variant->name, count);
        }
    }
    for (size_t i = 0; !file->variants.count && i < shaders.count; i++) {
        Override shader = {shaders.count > 1 ? unique_stem(arena, &loaded->shaders, shaders.items[i].value)
                                             : NULL};
        LIST_ADD(arena, &shader.option_list, shaders.items[i]);
        LIST_ADD(arena, &loaded->shaders, shader);
    }
    return loaded->shaders.count || FAIL(error, EXIT_BAD_INPUT, "%s names no shader; add `shader: FILE`",
                                         loaded->options.operands.items[0]);
}

// ---- Shapes

static bool add_shapes(Arena *arena, Case *loaded, const Override *shape, Error *error) {
    OptionList option_list = option_list_join(arena, &loaded->options.option_list, &shape->option_list);
    OptionList sweeps = option_top(arena, &option_list, OPTION_SWEEP);
    CaseShaders shaders = {0};
    SpaceAxes axes = {0};
    if (sweeps.count &&
        (!case_shaders_load(arena, loaded->files, &option_list, &loaded->shaders, &shaders, error) ||
         !space_read(arena, &sweeps, shaders.items, shaders.count, &axes, error))) {
        return false;
    }
    if (space_count(&axes) > MAX_SHAPES - loaded->shapes.count) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more shapes and swept values than the limit of %d",
                    MAX_SHAPES);
    }
    for (size_t i = 0; i < space_count(&axes); i++) {
        ShapeEntry entry = {.option_list = option_list, .swept = space_at(arena, &axes, i)};
        if (shape->name) {
            params_add_typed(arena, &entry.params, "shape", shape->name);
        }
        LIST_EACH (const OptionValue, given, &entry.swept) {
            params_add_typed(arena, &entry.params, given->key, given->value);
        }
        LIST_ADD(arena, &loaded->shapes, entry);
    }
    return true;
}

static bool check_flags_count(Arena *arena, const Case *loaded, const CaseFile *file, Error *error) {
    const OptionList *option_list = &loaded->options.option_list;
    CaseShaders shaders;
    return case_shaders_load(arena, loaded->files, &loaded->shapes.items[0].option_list, &loaded->shaders,
                             &shaders, error) &&
           overridden_flags_check(arena, option_list, &shaders, &file->variants, "variant", error) &&
           overridden_flags_check(arena, option_list, &shaders, &file->shapes, "shape", error);
}

bool case_load(Arena *arena, const Options *options, FileCache *files, Case *loaded, Error *error) {
    *loaded = (Case){.options = *options, .files = files};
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
    loaded->names_shapes = file.shapes.items[0].name != NULL;
    return check_flags_count(arena, loaded, &file, error);
}

bool case_bare_passes(Arena *arena, const Case *loaded, CasePasses *passes, Error *error) {
    if (loaded->shaders.count > 1) {
        return FAIL(error, EXIT_BAD_INPUT, "%s takes one shader, but the case has %zu variants",
                    command_table[loaded->options.command].name, loaded->shaders.count);
    }
    *passes = (CasePasses){ARENA_NEW(arena, CasePass, loaded->shapes.count), loaded->shapes.count};
    for (size_t i = 0; i < passes->count; i++) {
        const ShapeEntry *entry = &loaded->shapes.items[i];
        OptionList option_list = option_list_join(arena, &entry->option_list, &entry->swept);
        CaseShaders shaders;
        MissingInputs not_needed = {0};
        if (!case_shaders_load(arena, loaded->files, &option_list, &loaded->shaders, &shaders, error) ||
            !pass_make(arena, shaders.items, &(OptionList){0}, &(Resources){0}, &passes->items[i],
                       &not_needed, error)) {
            return false;
        }
    }
    return true;
}
