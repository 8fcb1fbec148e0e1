#include "capture/profiling.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/random.h"
#include "capture/ranking.h"
#include "capture/snapshot.h"
#include "spirv/interface.h"

static void count_values(const RecordedKernel *kernel, ProfileMember *member) {
    Arena arena = {0};
    NumberMap seen = {0};
    LIST_EACH (RecordedShape *const, each, &kernel->shapes) {
        RecordedShape *shape = *each;
        uint64_t bits = profile_pushed(&(ProfileShape){shape->push}, member->offset, member->bytes);
        number_map_put(&arena, &seen, bits, shape);
        for (size_t i = 0; shape->varying && i < member->bytes && member->offset + i < shape->push.size;
             i++) {
            member->or_more |= shape->varying[member->offset + i];
        }
    }
    member->distinct = member->or_more ? MAX_OF(seen.count, 2) : seen.count;
    arena_free(&arena);
}

static int by_offset(const void *first, const void *second) {
    const ProfileMember *a = first;
    const ProfileMember *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void add_members(Arena *arena, const RecordedKernel *recorded, ProfileKernel *kernel) {
    Arena scratch = {0};
    Shader shader = recording_shader(&scratch, recorded);
    ShaderInterface interface;
    if (shader.code.count && spirv_interface(&scratch, &shader, &interface, &(Error){0})) {
        LIST_EACH (const BlockMember, declared, &interface.push) {
            ProfileMember member = {declared->offset, (uint32_t)scalar_size(declared->type)};
            if (declared->used && (uint64_t)member.offset + member.bytes <= LAYER_MAX_PUSH_BYTES &&
                kernel->push.count < LAYER_MAX_PUSH_BYTES) {
                member.name = arena_string(arena, declared->path);
                count_values(recorded, &member);
                LIST_ADD(arena, &kernel->push, member);
            }
        }
    }
    if (kernel->push.count) {
        qsort(kernel->push.items, kernel->push.count, sizeof(ProfileMember), by_offset);
    }
    arena_free(&scratch);
}

static uint64_t hash_of_few_values(const ProfileKernel *kernel, const RecordedShape *shape) {
    uint64_t hash = 0;
    LIST_EACH (const ProfileMember, member, &kernel->push) {
        if (member->distinct <= MOST_MEMBER_VALUES && !member->or_more) {
            hash =
                random_at(hash, profile_pushed(&(ProfileShape){shape->push}, member->offset, member->bytes));
        }
    }
    return hash;
}

// Each case's own shape, and the first with each set of the values that `advise` may specialize. The time
// decides among the rest.
static bool *choose_listed(Arena *arena, const RecordedKernel *recorded, const ProfileKernel *kernel) {
    const RecordedShapes *shapes = &recorded->shapes;
    bool *listed = ARENA_NEW(arena, bool, shapes->count);
    size_t count = recorded->case_count;
    NumberMap seen = {0};
    for (int takes_any = 0; takes_any < 2; takes_any++) {
        for (size_t i = 0; i < shapes->count; i++) {
            RecordedShape *shape = shapes->items[i];
            listed[i] |= shape->case_file != NULL;
            if (listed[i] || shape->varying || count >= PROFILE_MOST_SHAPES) {
                continue;
            }
            uint64_t values = hash_of_few_values(kernel, shape);
            listed[i] = takes_any || !number_map_find(&seen, values);
            count += listed[i];
            number_map_put(arena, &seen, values, shape);
        }
    }
    return listed;
}

static void add_shapes(Arena *arena, const RecordedKernel *recorded, ProfileKernel *kernel) {
    Arena scratch = {0};
    const bool *listed = choose_listed(&scratch, recorded, kernel);
    for (size_t i = 0; i < recorded->shapes.count; i++) {
        const RecordedShape *shape = recorded->shapes.items[i];
        if (!listed[i]) {
            kernel->other_shapes++;
            kernel->other_dispatches += shape->dispatches;
            kernel->other_gpu_ns += shape_gpu_ns(shape);
            continue;
        }
        LIST_ADD(arena, &kernel->shapes,
                 (ProfileShape){.push = shape->push,
                                .groups = {shape->groups[0], shape->groups[1], shape->groups[2]},
                                .indirect = shape->indirect,
                                .binds = shape->binds,
                                .dispatches = shape->dispatches,
                                .samples = shape->sample_count,
                                .median_ns = shape->median_ns,
                                .gpu_ns = shape_gpu_ns(shape),
                                .case_file = shape->stand_in ? shape->stand_in->case_file : NULL,
                                .saved = shape->case_file != NULL});
    }
    arena_free(&scratch);
}

static ProfileKernel describe_kernel(Arena *arena, const RecordedKernel *recorded,
                                     const RecordedShapes *saved) {
    ProfileKernel kernel = {
        .name = recorded->name,
        .debug_name = recorded->debug_name,
        .hash = recorded->facts.hash,
        .module_hash = recorded->facts.module,
        .module_file = recorded->module ? recorded->module->file : NULL,
        .entry = recorded->entry,
        .subgroup_size = recorded->facts.subgroup_size,
        .robust = recorded->facts.flags & (KERNEL_ROBUST | KERNEL_ROBUST_2),
        .shader_object = recorded->facts.flags & KERNEL_SHADER_OBJECT,
        .pipelines = recorded->pipelines,
        .compile_ns = recorded->compile_ns,
        .dispatches = kernel_dispatches(recorded),
        .median_ns = kernel_median_ns(recorded),
        .gpu_ns = recorded->gpu_ns,
        .not_saved = recorded->not_saved,
    };
    for (uint32_t i = 0; i < recorded->facts.constant_count; i++) {
        LIST_ADD(arena, &kernel.constants, recorded->constants[i]);
    }
    LIST_EACH (RecordedShape *const, shape, saved) {
        if ((*shape)->kernel == recorded) {
            LIST_ADD(arena, &kernel.cases, (*shape)->case_file);
        }
    }
    if (kernel.dispatches) {
        add_members(arena, recorded, &kernel);
        add_shapes(arena, recorded, &kernel);
    }
    return kernel;
}

static ProfileCase describe_case(const RecordedShape *saved) {
    ProfileCase described = {saved->case_file, saved->kernel->name, .program_ns = saved->median_ns,
                             .weak = saved->merit < SNAPSHOT_BEST_MERIT};
    LIST_EACH (RecordedShape *const, shape, &saved->kernel->shapes) {
        if ((*shape)->stand_in == saved) {
            described.dispatches += (*shape)->dispatches;
            described.gpu_ns += shape_gpu_ns(*shape);
        }
    }
    return described;
}

static const LayerDevice *busiest_device(const Recording *recording) {
    const LayerDevice *busiest = NULL;
    double most_ns = -1;
    LIST_EACH (LayerDevice *const, device, &recording->devices) {
        double ns = 0;
        LIST_EACH (RecordedKernel *const, kernel, &recording->kernels) {
            bool counts = text_equal((*kernel)->device->name, (*device)->name) && (*kernel)->shapes.count;
            ns += counts ? 1 + (*kernel)->gpu_ns : 0; // so that one with no timestamps beats an idle one
        }
        busiest = ns > most_ns ? *device : busiest;
        most_ns = MAX_OF(most_ns, ns);
    }
    return busiest;
}

static void add_doubts(Arena *arena, const Recording *recording, Profile *profile) {
    double first_ns = 0;
    uint64_t untimed = 0;
    uint64_t guessed = 0;
    LIST_EACH (RecordedKernel *const, kernel, &recording->kernels) {
        LIST_EACH (RecordedShape *const, shape, &(*kernel)->shapes) {
            first_ns += (*shape)->sample_kind == SAMPLE_FIRST ? shape_gpu_ns(*shape) : 0;
            untimed += (*kernel)->gpu_ns > 0 ? 0 : (*shape)->dispatches;
            guessed += (*shape)->is_guessed ? (*shape)->dispatches : 0;
        }
    }
    if (first_ns > 0.1 * profile->gpu_ns) {
        LIST_ADD(
            arena, &profile->warnings,
            arena_format(arena,
                         "%.0f%% of the time rests on kernels' first dispatches alone, in which a driver "
                         "may compile them. Let the program run longer.",
                         100 * first_ns / profile->gpu_ns));
    }
    if (untimed) {
        LIST_ADD(arena, &profile->warnings,
                 arena_format(arena,
                              "The times leave out %llu of the dispatches, of kernels that were never timed: "
                              "the layer could add no timestamps, or the program ended before they had run.",
                              (unsigned long long)untimed));
    }
    if (guessed) {
        LIST_ADD(
            arena, &profile->warnings,
            arena_format(arena,
                         "The times are guesses for %llu of the dispatches, whose grid and sizes were never "
                         "timed. Each counts as its kernel's median, which may be far off.",
                         (unsigned long long)guessed));
    }
}

static void add_weak_cases(Arena *arena, Profile *profile) {
    StringList names = {0};
    LIST_EACH (const ProfileCase, saved, &profile->cases) {
        if (saved->weak) {
            LIST_ADD(arena, &names, path_stem(arena, saved->file));
        }
    }
    if (names.count) {
        LIST_ADD(arena, &profile->warnings,
                 arena_format(arena,
                              "The dispatch saved as %s read only zeros or changed nothing, so a wrong "
                              "replay could match too. Capture a run that gives it new data.",
                              text_list(arena, &names, "or")));
    }
}

void profile_of_recording(const Recording *recording, const RecordedShapes *saved, Profile *profile) {
    Arena *arena = recording->arena;
    const LayerDevice *device = busiest_device(recording);
    profile->device = device ? (ProfileDevice){device->name, .ids = device->ids} : (ProfileDevice){0};
    profile->processes = recording->logs;
    profile->timed_dispatches = recording->timed_dispatches;
    profile->layer_host_ns = (double)recording->cost.host_ns;
    profile->layer_copy_ns = (double)recording->cost.copy_ns;
    LIST_EACH (const char *const, warning, &recording->warnings) {
        LIST_ADD(arena, &profile->warnings, *warning);
    }
    LIST_EACH (RecordedKernel *const, recorded, &recording->kernels) {
        ProfileKernel kernel = describe_kernel(arena, *recorded, saved);
        const char *own_device = (*recorded)->device->name;
        kernel.device = text_equal(own_device, profile->device.name) ? NULL : own_device;
        profile->dispatches += kernel.dispatches;
        profile->gpu_ns += kernel.gpu_ns;
        LIST_ADD(arena, &profile->kernels, kernel);
    }
    LIST_EACH (RecordedShape *const, shape, saved) {
        LIST_ADD(arena, &profile->cases, describe_case(*shape));
    }
    profile->busy_ns = recording_busy_ns(recording, profile->gpu_ns, profile->dispatches);
    add_doubts(arena, recording, profile);
    add_weak_cases(arena, profile);
    if (device && device->is_software) {
        LIST_ADD(arena, &profile->warnings, "This is a software device: its times tell nothing about GPUs.");
    }
}
