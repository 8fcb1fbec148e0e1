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

// ---- Variants and their passes

static const char *unique_name(Arena *arena, const Overrides *others, const char *stem) {
    StringList taken = {0};
    LIST_EACH (const Override, other, others) {
        LIST_ADD(arena, &taken, other->name);
    }
    const char *name = stem;
    for (size_t repeat = 2; text_list_has(&taken, name); repeat++) {
        name = arena_format(arena, "%s#%zu", stem, repeat);
    }
    return name;
}

static bool check_clear(const Override *pass, Error *error) {
    LIST_EACH (const OptionValue, given, &pass->option_list) {
        if (given->option != OPTION_CLEAR && given->option != OPTION_REPEAT) {
            return REFUSE(error, given, "a pass that clears has no shader; make them two passes");
        }
    }
    return true;
}

// A pass without a shader takes its variant's, or the case's. One without a name is called after what it
// runs.
static bool settle_pass(Arena *arena, const Case *loaded, const Override *variant, Override *pass,
                        Error *error) {
    const char *cleared = option_text(&pass->option_list, OPTION_CLEAR);
    const OptionList *lists[] = {&pass->option_list, &variant->option_list, &loaded->options.option_list};
    OptionList shaders = {0};
    for (size_t i = 0; !shaders.count && i < COUNT_OF(lists); i++) {
        shaders = option_top(arena, lists[i], OPTION_SHADER);
    }
    if (!cleared && shaders.count != 1) {
        return pass->place
                   ? FAIL(error, EXIT_BAD_INPUT, "%s: the pass has %zu shaders; give it one `shader`",
                          pass->place, shaders.count)
                   : FAIL(error, EXIT_BAD_INPUT, "%s: the variant %s has %zu shaders; give it one `shader`",
                          variant->place, variant->name, shaders.count);
    }
    if (!pass->name) {
        pass->name = unique_name(arena, &variant->passes,
                                 cleared ? arena_format(arena, "clear %s", cleared)
                                         : path_stem(arena, shaders.items[0].value));
    }
    return !cleared || check_clear(pass, error);
}

static bool settle_passes(Arena *arena, const Case *loaded, const Overrides *given, Override *variant,
                          Error *error) {
    if (given->count > MAX_PASSES) {
        return FAIL(error, EXIT_BAD_INPUT, "%s: there are more passes than the limit of %d",
                    given->items[MAX_PASSES].place, MAX_PASSES);
    }
    Overrides passes = {0};
    LIST_EACH (const Override, pass, given) {
        LIST_ADD(arena, &passes, *pass);
    }
    if (!passes.count) {
        LIST_ADD(arena, &passes, (Override){0});
    }
    variant->passes = passes;
    bool dispatches = false;
    LIST_EACH (Override, pass, &passes) {
        dispatches |= !option_last(&pass->option_list, OPTION_CLEAR);
        if (!settle_pass(arena, loaded, variant, pass, error)) {
            return false;
        }
    }
    return dispatches || FAIL(error, EXIT_BAD_INPUT, "%s: the passes only clear; add one with a `shader`",
                              passes.items[0].place);
}

// A variant has its own passes; or with a shader of its own, one; or else those of the case.
static bool list_variants(Arena *arena, const CaseFile *file, Case *loaded, Error *error) {
    OptionList shaders = option_top(arena, &loaded->options.option_list, OPTION_SHADER);
    if (MAX_OF(shaders.count, file->variants.count) > MAX_VARIANTS) {
        return FAIL(error, EXIT_BAD_INPUT, "there are more variants than the limit of %d", MAX_VARIANTS);
    }
    loaded->variants = file->variants;
    for (size_t i = 0; !file->variants.count && shaders.count > 1 && i < shaders.count; i++) {
        Override variant = {unique_name(arena, &loaded->variants, path_stem(arena, shaders.items[i].value)),
                            .passes = file->passes};
        LIST_ADD(arena, &variant.option_list, shaders.items[i]);
        LIST_ADD(arena, &loaded->variants, variant);
    }
    if (!loaded->variants.count && (shaders.count || file->passes.count)) {
        LIST_ADD(arena, &loaded->variants, (Override){0});
    }
    LIST_EACH (Override, variant, &loaded->variants) {
        bool has_own = variant->passes.count || option_last(&variant->option_list, OPTION_SHADER);
        Overrides passes = has_own ? variant->passes : file->passes;
        if (!settle_passes(arena, loaded, &passes, variant, error)) {
            return false;
        }
    }
    return loaded->variants.count || FAIL(error, EXIT_BAD_INPUT, "%s names no shader; add `shader: FILE`",
                                          loaded->options.operands.items[0]);
}

// ---- Shapes

static bool add_shapes(Arena *arena, Case *loaded, const Override *shape, Error *error) {
    OptionList option_list = option_list_join(arena, &loaded->options.option_list, &shape->option_list);
    CaseVariants variants = {0};
    SpaceAxes axes = {0};
    if (option_last(&option_list, OPTION_SWEEP) &&
        (!case_variants_load(arena, loaded->files, &option_list, &loaded->variants, &variants, error) ||
         !space_read(arena, OPTION_SWEEP, variants.items, variants.count, &axes, error))) {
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
            params_add_typed(arena, &entry.params, space_key(arena, given), given->value);
        }
        LIST_ADD(arena, &loaded->shapes, entry);
    }
    return true;
}

static bool check_flags_count(Arena *arena, const Case *loaded, const CaseFile *file, Error *error) {
    const OptionList *option_list = &loaded->options.option_list;
    CaseVariants variants;
    if (!case_variants_load(arena, loaded->files, &loaded->shapes.items[0].option_list, &loaded->variants,
                            &variants, error)) {
        return false;
    }
    CaseShaders shaders = case_shaders_of(arena, variants.items, variants.count);
    return overridden_flags_check(arena, option_list, &shaders, &file->variants, "variant", error) &&
           overridden_flags_check(arena, option_list, &shaders, &file->shapes, "shape", error) &&
           overridden_by_passes_check(arena, &variants, error) &&
           let_flags_check(arena, option_list, file, error);
}

bool case_load(Arena *arena, const Options *options, FileCache *files, Case *loaded, Error *error) {
    *loaded = (Case){.options = *options, .files = files};
    CaseFile file = {0};
    if (!read_operands(arena, loaded, &file, error) || !list_variants(arena, &file, loaded, error)) {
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
    const Overrides *entries = &loaded->variants;
    if (entries->count > 1) {
        return FAIL(error, EXIT_BAD_INPUT, "%s takes one shader, but the case has %zu variants",
                    command_table[loaded->options.command].name, entries->count);
    }
    size_t each = entries->items[0].passes.count;
    *passes = (CasePasses){ARENA_NEW(arena, CasePass, loaded->shapes.count * each)};
    LIST_EACH (const ShapeEntry, entry, &loaded->shapes) {
        OptionList option_list = option_list_join(arena, &entry->option_list, &entry->swept);
        CaseVariants variants;
        if (!case_variants_load(arena, loaded->files, &option_list, entries, &variants, error)) {
            return false;
        }
        PassMaker maker = {arena, &(CaseNames){arena, variants.items}, NULL, &(MissingInputs){0}, error};
        LIST_EACH (const CaseShader, shader, &variants.items[0].shaders) {
            if (!pass_make(maker, shader, &passes->items[passes->count])) {
                return false;
            }
            passes->count += each == 1 || passes->items[passes->count].moves.count;
        }
    }
    return passes->count || FAIL(error, EXIT_BAD_INPUT, "no pass has a key of --vary that can move");
}
