#include "advise/weighing.h"

#include <string.h>

#include "capture/replay_verdict.h"
#include "case/variant_build.h"
#include "data/magnitude.h"
#include "model/format.h"
#include "rewrite/host_values.h"

static bool check_unedited(const Weighing *weighing, const Shape *shape, Error *error) {
    const CasePoints *points = &shape->spec.points;
    return (points->count == 1 && points->items[0].passes.count == 1 &&
            bytes_equal(shader_code_bytes(points->items[0].passes.items[0].dispatch.shader.code),
                        shader_code_bytes(weighing->kernel->shader.code))) ||
           FAIL(error, EXIT_BAD_INPUT, "%s is no longer one dispatch of the program's module",
                weighing->saved->file);
}

static void compare_by_bits(Resource *resource) {
    resource->tolerance =
        (Tolerance){.has_rtol = true, .has_atol = true, .by_bits = resource->kind == RESOURCE_BUFFER};
}

// What cancels to near zero keeps the error of its larger terms, so the default atol grows with rtol.
static void allow_as_asked(Resource *resource) {
    Tolerance *tolerance = &resource->tolerance;
    if (!tolerance->has_atol && scalar_is_float(resource->type)) {
        tolerance->has_atol = true;
        tolerance->atol = tolerance->rtol * typical_magnitude(resource->type, resource->expected);
    }
}

// Vulkan lets a sine be off by 2^-11, and a compiler may work one out better than the GPU does.
static void allow_rounding(Resource *resource) {
    resource->tolerance = (Tolerance){0};
    if (resource->kind == RESOURCE_BUFFER && resource->type == SCALAR_F32) {
        resource->tolerance = (Tolerance){.has_rtol = true, .rtol = 1e-3};
        allow_as_asked(resource);
    }
}

static bool has_users_tolerance(const Weighing *weighing) {
    return weighing->kind == WEIGH_INEXACT_MEMBERS || weighing->kind == WEIGH_INEXACT_UNROLLED;
}

static Resource *written_buffer(Experiment *experiment, const Binding *binding) {
    const Dispatch *dispatch = &experiment->variants.items[0].passes.items[0].dispatch;
    return binding_is_buffer(binding) && binding->written
               ? resources_find(&experiment->resources, dispatch_bind(dispatch, binding->slot).resource)
               : NULL;
}

static bool gets_other_types(const ShaderInterface *interface, Experiment *experiment,
                             const Binding *binding) {
    bool does = false;
    LIST_EACH (const Binding, other, &interface->bindings) {
        does |= other->type != binding->type &&
                written_buffer(experiment, other) == written_buffer(experiment, binding);
    }
    return does;
}

// A case has integers where bindings of several types share a buffer, and those would allow no rounding. The
// user's tolerance decides what is planned, so it must reach no bytes that are written as another type.
static void type_as_written(const Weighing *weighing, Experiment *experiment) {
    const ShaderInterface *interface = &weighing->kernel->interface;
    LIST_EACH (const Binding, binding, &interface->bindings) {
        Resource *output = scalar_is_float(binding->type) ? written_buffer(experiment, binding) : NULL;
        if (output && (output->fill.kind == FILL_BYTES || output->fill.kind == FILL_ZERO) &&
            !(has_users_tolerance(weighing) && gets_other_types(interface, experiment, binding)) &&
            resource_size(output) % scalar_size(binding->type) == 0) {
            output->count = resource_size(output) / scalar_size(binding->type);
            output->type = binding->type;
        }
    }
}

static void drop_expected(Resource *resource) {
    resource->expected = (Bytes){0};
}

static Resources changed_copy(Arena *arena, const Resources *resources, void (*change)(Resource *resource)) {
    Resources copy = {0};
    LIST_EACH (const Resource, resource, resources) {
        LIST_ADD(arena, &copy, *resource);
        change(&copy.items[copy.count - 1]);
    }
    return copy;
}

static Variant with_dispatch(Arena *arena, Variant variant, const char *name, Dispatch dispatch) {
    variant.name = name;
    variant.passes.items = arena_copy(arena, variant.passes.items, sizeof(Pass));
    variant.passes.capacity = 1;
    variant.passes.items[0].dispatch = dispatch;
    return variant;
}

// To an experiment that has the original alone. Each takes its values from what that pushes.
static void add_twins(Arena *arena, const Weighing *weighing, const Rewritten *twins,
                      Experiment *experiment) {
    const Variant original = experiment->variants.items[0];
    for (size_t i = 0; i < weighing->sets.count; i++) {
        Dispatch dispatch = original.passes.items[0].dispatch;
        Scalar *values = ARENA_NEW(arena, Scalar, twins[i].host_values.count);
        for (size_t j = 0; j < twins[i].host_values.count; j++) {
            values[j] = shape_value(&(ProfileShape){dispatch.push}, twins[i].host_values.items[j].key);
        }
        rewritten_apply(arena, &twins[i], values, &dispatch, &(Resources){0});
        LIST_ADD(arena, &experiment->variants,
                 with_dispatch(arena, original, arena_format(arena, "twin %zu", i + 1), dispatch));
    }
}

static Experiment make_probe(Arena *arena, const KernelQuestion *kernel, const Experiment *timed,
                             const ProfileShape *shape) {
    const Variant *original = timed->variants.items;
    Dispatch dispatch = original->passes.items[0].dispatch;
    uint8_t *push = arena_copy(arena, dispatch.push.data, dispatch.push.size);
    for (const Key *key = kernel->keys; key < kernel->keys + kernel->kernel->push.count; key++) {
        if (key->member && key->member->offset + scalar_size(key->type) <= dispatch.push.size) {
            scalar_store(shape_value(shape, *key), push + key->member->offset, 0);
        }
    }
    dispatch.push.data = push;
    Experiment probe = {"a check with other values that the program pushed",
                        .resources = changed_copy(arena, &timed->resources, drop_expected),
                        .robust = timed->robust};
    LIST_ADD(arena, &probe.variants, with_dispatch(arena, *original, original->name, dispatch));
    return probe;
}

// A check for each twin, and for each value of a member with few: one that stays pushed may choose other
// code.
static MemberSets sets_to_check(Arena *arena, const Weighing *weighing) {
    const ProfileKernel *kernel = weighing->kernel->kernel;
    MemberSets sets = {0};
    LIST_EACH (const MemberSet, set, &weighing->sets) {
        LIST_ADD(arena, &sets, *set);
    }
    KeySet none = key_set_filled(arena, kernel->push.count, false);
    for (size_t i = 0; i < kernel->push.count; i++) {
        if (weighing->kernel->keys[i].member &&
            member_habit(kernel, &kernel->push.items[i]) != MEMBER_WANDERS) {
            LIST_ADD(arena, &sets, (MemberSet){key_set_with(arena, none, kernel->push.count, i, true)});
        }
    }
    return sets;
}

static bool has_new_values(const ProfileKernel *kernel, const MemberSets *sets, const ProfileShapes *checked,
                           const ProfileShape *shape) {
    LIST_EACH (const MemberSet, set, sets) {
        bool is_new = true;
        LIST_EACH (const ProfileShape *const, other, checked) {
            is_new = is_new && !members_agree(kernel, set->members, shape, *other);
        }
        if (is_new) {
            return true;
        }
    }
    return false;
}

// Whether the case's buffers suit the shape, and no other case stands for it.
static bool is_checked_by(const Weighing *weighing, const ProfileShape *shape) {
    if (shape->case_file) {
        return text_equal(shape->case_file, weighing->saved->file);
    }
    const ProfileShape *own = profile_saved_shape(weighing->kernel->kernel, weighing->saved);
    return own && own->binds == shape->binds && own->indirect == shape->indirect &&
           memcmp(own->groups, shape->groups, sizeof own->groups) == 0;
}

static void add_probes(Arena *arena, const Weighing *weighing, const Rewritten *twins, Experiment *timed) {
    const KernelQuestion *kernel = weighing->kernel;
    ProfileShape own = {timed->variants.items[0].passes.items[0].dispatch.push};
    MemberSets sets = sets_to_check(arena, weighing);
    ProfileShapes checked = {0};
    LIST_ADD(arena, &checked, &own);
    LIST_EACH (const ProfileShape, shape, &kernel->kernel->shapes) {
        if (is_checked_by(weighing, shape) && has_new_values(kernel->kernel, &sets, &checked, shape)) {
            LIST_ADD(arena, &checked, shape);
            Experiment probe = make_probe(arena, kernel, timed, shape);
            add_twins(arena, weighing, twins, &probe);
            probe.probe = timed->probe;
            timed->probe = arena_copy(arena, &probe, sizeof probe);
        }
    }
}

static bool add_members(Arena *arena, const Weighing *weighing, Experiment *experiment, Error *error) {
    Rewritten *twins = ARENA_NEW(arena, Rewritten, weighing->sets.count);
    for (size_t i = 0; i < weighing->sets.count; i++) {
        KernelTwin twin;
        if (!kernel_twin_make(arena, weighing->kernel, &weighing->sets.items[i], &twin, error)) {
            return false;
        }
        twins[i] = twin.rewritten;
    }
    add_twins(arena, weighing, twins, experiment);
    add_probes(arena, weighing, twins, experiment);
    return true;
}

static bool plan_constants(Arena *arena, const KernelQuestion *kernel, const CasePoint *point,
                           VariantPlans *plans, Error *error) {
    const CasePass *pass = point->passes.items;
    LIST_EACH (const SpecConstant *const, constant, &kernel->movable) {
        Key key;
        if (key_find(arena, &pass->interface, arena_format(arena, "%u", (*constant)->id), KEYS_SPEC, &key,
                     error) != KEY_FOUND) {
            return false;
        }
        VariantPlan plan = {arena_format(arena, "%s pushed", format_key(arena, key.name)), point};
        LIST_ADD(arena, &plan.placements, (Placement){pass, key, FORM_PUSH});
        LIST_ADD(arena, plans, plan);
    }
    return true;
}

bool weighing_experiment(Arena *arena, const Weighing *weighing, const Case *loaded, const DeviceInfo *device,
                         Experiment *experiment, Error *error) {
    Shape shape;
    if (!case_open_shape(arena, loaded, 0, &shape, error) || !check_unedited(weighing, &shape, error)) {
        return false;
    }
    const CasePoint *point = shape.spec.points.items;
    VariantPlans plans = {0};
    LIST_ADD(arena, &plans, (VariantPlan){"original", point});
    if ((weighing->kind == WEIGH_CONSTANTS &&
         !plan_constants(arena, weighing->kernel, point, &plans, error)) ||
        !plans_to_experiment(arena, &shape, &plans, device->limits.push_bytes, experiment, error)) {
        return false;
    }
    experiment->id = weighing->id;
    type_as_written(weighing, experiment);
    experiment->resources = changed_copy(arena, &experiment->resources,
                                         weighing->kind == CHECK_ROUNDING ? allow_rounding
                                         : has_users_tolerance(weighing)  ? allow_as_asked
                                                                          : compare_by_bits);
    experiment->queue = device_queue(device, loaded->options.settings.queue);
    experiment->evict |= loaded->options.settings.evict;
    experiment->other_work_bytes = loaded->options.settings.other_work_bytes;
    experiment->optional = experiment->has_fixed_tolerance = true;
    experiment->reference_name = "the program's output";
    return weighing->kind == WEIGH_CONSTANTS || add_members(arena, weighing, experiment, error);
}

const char *weighing_fault(Arena *arena, const Weighing *weighing, const ExperimentResult *result,
                           size_t index) {
    const VariantResult *variant = &result->variants.items[index < result->variants.count ? index : 0];
    if (variant->status == STATUS_SKIPPED) {
        return index ? arena_format(arena, "a twin could not run: %s", format_reason(variant))
                     : format_reason(variant);
    }
    bool may_round = weighing->kind == CHECK_ROUNDING || has_users_tolerance(weighing);
    const char *difference =
        may_round && variant->status == STATUS_OK ? NULL : replay_difference(arena, variant);
    if (difference) {
        return arena_format(arena, "%s gave other output%s: %.*s", index ? "a twin" : "its case",
                            may_round ? ", beyond rounding" : "", (int)strcspn(difference, "\n"), difference);
    }
    return index && weighing_is_timed(weighing) && variant->ratio.verdict == VERDICT_NONE
               ? "a twin could not be timed"
               : NULL;
}
