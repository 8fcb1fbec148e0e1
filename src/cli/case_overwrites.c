#include "cli/case_overwrites.h"

#include <string.h>

#include "advise/trial.h"
#include "base/text.h"
#include "case/variant_list.h"
#include "cli/overwrites.h"
#include "measure/dump_names.h"

// Which plots there are depends on the times, so any that a case can have counts: "times.svg", "ratio-3.svg".
static bool may_be_plot(const char *name) {
    static const char *const stems[] = {"ratio", "time", "times", "samples", "worth", "progress", "key"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        size_t length = strlen(stems[i]);
        if (strncmp(name, stems[i], length) == 0 &&
            text_equal(name + length + (name[length] == '-' ? strspn(name + length, "-0123456789") : 0),
                       ".svg")) {
            return true;
        }
    }
    return false;
}

static bool check_plots(Arena *arena, const InputFiles *inputs, const char *folder, Error *error) {
    StringList names = os_list_folder(arena, os_real_path(arena, folder));
    LIST_EACH (const char *, name, &names) {
        if (may_be_plot(*name) && !overwrite_check_in_folder(inputs, "--plots", folder, *name, error)) {
            return false;
        }
    }
    return true;
}

// A variant's dumps are of the storage buffers and images that its passes use.
static StringList dumps_of(Arena *arena, const char *variant, const CasePoint *point) {
    StringList names = {0};
    LIST_EACH (const CasePass, pass, &point->passes) {
        LIST_EACH (const ResourceUse, use, &pass->uses) {
            const Resource *resource = &use->entry->resource;
            if (resource->kind == RESOURCE_SAMPLER ||
                (use->binding && use->binding->kind == BINDING_UNIFORM_BUFFER)) {
                continue;
            }
            const char *name = dump_file_name(arena, variant, resource->id);
            LIST_ADD(arena, &names, name);
            if (resource->kind == RESOURCE_IMAGE) {
                LIST_ADD(arena, &names, dump_picture_name(arena, name));
                LIST_ADD(arena, &names, dump_differences_name(arena, name));
            }
        }
    }
    return names;
}

static bool list_dumps_of_run(Arena *arena, const Shape *shape, StringList *dumps, Error *error) {
    VariantPlans plans;
    if (!plans_for_run(arena, shape, &plans, error)) {
        return false;
    }
    LIST_EACH (const VariantPlan, plan, &plans) {
        StringList names = dumps_of(arena, plan->name, plan->point);
        LIST_EACH (const char *, name, &names) {
            LIST_ADD(arena, dumps, *name);
        }
    }
    return true;
}

// Its variants depend on the times, so these are the files of the folder that one of them could write.
static StringList dumps_of_advise(Arena *arena, const Shape *shape, const StringList *present) {
    StringList dumps = {0};
    StringList endings = dumps_of(arena, "", shape->spec.points.items);
    LIST_EACH (const char *, name, present) {
        LIST_EACH (const char *, ending, &endings) {
            if (text_ends_with(*name, *ending) &&
                trial_may_be_named(arena_copy(arena, *name, strlen(*name) - strlen(*ending)))) {
                LIST_ADD(arena, &dumps, *name);
            }
        }
    }
    return dumps;
}

static bool check_dumps(Arena *arena, const InputFiles *inputs, const Case *loaded, size_t index,
                        Error *error) {
    const char *folder =
        dump_folder_of(arena, loaded->options.settings.dump_folder, &loaded->shapes.items[index].params);
    StringList present = os_list_folder(arena, os_real_path(arena, folder));
    if (!present.count) {
        return true;
    }
    Shape shape;
    StringList dumps = {0};
    if (!case_open_shape(arena, loaded, index, &shape, error)) {
        return false;
    }
    if (loaded->options.command == COMMAND_ADVISE) {
        dumps = dumps_of_advise(arena, &shape, &present);
    } else if (!list_dumps_of_run(arena, &shape, &dumps, error)) {
        return false;
    }
    LIST_EACH (const char *, name, &dumps) {
        if (!overwrite_check_in_folder(inputs, "--dump", folder, *name, error)) {
            return false;
        }
    }
    return true;
}

// Which files there will be depends on the targets, so any input that could be one of them counts.
static bool check_isa(Arena *arena, const InputFiles *inputs, const char *folder, Error *error) {
    LIST_EACH (const InputFile, input, inputs) {
        const char *path = os_real_path(arena, input->path);
        for (const char *slash = strchr(path, '/'); slash && text_ends_with(path, ISA_ENDING);
             slash = strchr(slash + 1, '/')) {
            if (!overwrite_check_in_folder(inputs, "--isa", folder, slash + 1, error)) {
                return false;
            }
        }
    }
    return true;
}

bool case_check_overwrites(const Case *loaded, Error *error) {
    const Options *options = &loaded->options;
    Arena arena = {0};
    InputFiles inputs = overwrite_inputs(&arena, options, loaded->files->watch);
    bool ok =
        overwrite_check_outputs(&inputs, options, error) &&
        (!options->plots || check_plots(&arena, &inputs, options->plots, error)) &&
        (!options->settings.isa_folder || check_isa(&arena, &inputs, options->settings.isa_folder, error));
    for (size_t i = 0; ok && options->settings.dump_folder && i < loaded->shapes.count; i++) {
        Arena scratch = {0};
        ok = check_dumps(&scratch, &inputs, loaded, i, error);
        arena_free(&scratch);
    }
    arena_free(&arena);
    return ok;
}
