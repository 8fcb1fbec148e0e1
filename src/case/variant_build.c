#include "case/variant_build.h"

#include "base/text.h"
#include "case/space.h"
#include "model/format.h"
#include "rewrite/host_values.h"

// One rewrite. Its keys are those of the pass; the rewrite's own point into the shader as it was by then.
typedef struct {
    Moves moves;
    Rewritten rewritten;
} RewriteStep;

typedef LIST(RewriteStep) RewriteSteps;

typedef struct {
    Arena *arena;
    const Shape *shape;
    uint32_t push_limit;
    Experiment *experiment;
    Experiment *last_probe;
    Error *error;
} Builder;

static Moves moves_to(Arena *arena, const VariantPlan *plan, Form form) {
    Moves moves = {0};
    LIST_EACH (const Placement, placement, &plan->placements) {
        Form now = placement->key.constant ? FORM_SPEC : FORM_PUSH;
        if (placement->form == form && form != now) {
            LIST_ADD(arena, &moves, pass_move(plan->pass, placement->key));
        }
    }
    return moves;
}

// A rewrite keeps the SpecIds and offsets of what it does not move, so those find the keys again.
static bool find_keys_again(Arena *arena, Rewrite *rewrite, Error *error) {
    ShaderInterface *interface = ARENA_NEW(arena, ShaderInterface, 1);
    if (!spirv_interface(arena, &rewrite->shader, interface, error)) {
        return false;
    }
    rewrite->moves.items = arena_copy(arena, rewrite->moves.items, rewrite->moves.count * sizeof(Move));
    LIST_EACH (Move, move, &rewrite->moves) {
        const char *key = move->key.constant ? arena_format(arena, "spec:%u", move->key.constant->id)
                                             : arena_format(arena, "@%u", move->key.member->offset);
        if (key_find(arena, interface, key, KEYS_ALL, &move->key, error) != KEY_FOUND) {
            return false;
        }
    }
    return true;
}

static Variant variant_of(Arena *arena, const char *name, const CasePass *pass, const RewriteSteps *steps) {
    Variant variant = {.name = name, .resources = pass->uniforms};
    Dispatch dispatch = pass->dispatch;
    LIST_EACH (const RewriteStep, step, steps) {
        Scalar *values = ARENA_NEW(arena, Scalar, step->moves.count);
        for (size_t i = 0; i < step->moves.count; i++) {
            values[i] = pass_value(pass, step->moves.items[i].key);
        }
        rewritten_apply(arena, &step->rewritten, values, &dispatch, &variant.resources);
    }
    variant_add_dispatch(arena, &variant, dispatch);
    return variant;
}

// `failed` is the form that could not be made.
static bool rewrite_for(Builder *builder, const VariantPlan *plan, RewriteSteps *steps, Form *failed) {
    // Hoisting comes last, so that each of its bodies has the other moves in it.
    static const Form order[] = {FORM_SPEC, FORM_BAKED, FORM_UBO, FORM_PUSH, FORM_HOISTED};
    Arena *arena = builder->arena;
    Slot slot = builder->shape->free_slot;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        RewriteStep step = {moves_to(arena, plan, order[i])};
        if (!step.moves.count) {
            continue;
        }
        Shader shader = variant_of(arena, plan->name, plan->pass, steps).passes.items[0].dispatch.shader;
        Rewrite rewrite = {shader, order[i], step.moves, builder->push_limit, &slot};
        if ((steps->count && !find_keys_again(arena, &rewrite, builder->error)) ||
            !spirv_rewrite(arena, &rewrite, &step.rewritten, builder->error)) {
            *failed = order[i];
            return FAIL_AT(builder->error, "%s: ", plan->pass->shader->path);
        }
        slot.binding += step.rewritten.uniform_bytes != 0;
        LIST_ADD(arena, steps, step);
    }
    return true;
}

static SpaceAxes hoisted_axes(Arena *arena, const VariantPlan *plan) {
    SpaceAxes axes = {0};
    Moves moves = moves_to(arena, plan, FORM_HOISTED);
    LIST_EACH (const Move, move, &moves) {
        if (move->hoisted.count) {
            LIST_ADD(arena, &axes,
                     (SpaceAxis){{OPTION_VALUES, move->key.name, .origin.place = "--values"},
                                 {move->hoisted.items, move->hoisted.count}});
        }
    }
    return axes;
}

static const char *note_for(Arena *arena, const VariantPlan *plan, const RewriteSteps *steps) {
    StringList notes = {0};
    LIST_EACH (const RewriteStep, step, steps) {
        if (step->rewritten.note) {
            LIST_ADD(arena, &notes, step->rewritten.note);
        }
    }
    Moves moves = moves_to(arena, plan, FORM_HOISTED);
    LIST_EACH (const Move, move, &moves) {
        if (move->hoisted.count &&
            !scalar_list_has(&(ScalarList){move->hoisted.items, move->hoisted.count}, move->value)) {
            LIST_ADD(arena, &notes,
                     arena_format(arena, "fallback: %s=%s is not among --values",
                                  format_key(arena, move->key.name), scalar_format(arena, move->value)));
        }
    }
    return notes.count ? text_join(arena, &notes, "; ") : NULL;
}

// Null on failure.
static const CasePass *with_values(Builder *builder, const CasePass *pass, const OptionList *values) {
    OptionList series = option_list_join(builder->arena, &pass->series, values);
    CasePass *changed = ARENA_NEW(builder->arena, CasePass, 1);
    MissingInputs none = {0};
    return pass_make(builder->arena, pass->shader, &series, &builder->experiment->resources, changed, &none,
                     builder->error)
               ? changed
               : NULL;
}

// Runs the hoisted variant with other values, against its own unmodified shader in the baseline's place.
// The other variants have no dispatches here, and so sit it out.
static bool add_probe(Builder *builder, const VariantPlans *plans, const VariantPlan *hoisted,
                      const RewriteSteps *steps, OptionList values) {
    Arena *arena = builder->arena;
    Experiment *probe = ARENA_NEW(arena, Experiment, 1);
    *probe = (Experiment){.id = space_point_name(arena, &values), .robust = builder->experiment->robust};
    LIST_EACH (const Resource, buffer, &builder->experiment->resources) {
        LIST_ADD(arena, &probe->resources, *buffer);
        // What is expected holds for the timed values only.
        probe->resources.items[probe->resources.count - 1].expected = (Bytes){0};
    }
    const VariantPlan *first = plans->items;
    while (first->pass->shader != hoisted->pass->shader || first->pass->skip_reason) {
        first++;
    }
    const CasePass *pass = with_values(builder, hoisted->pass, &values);
    const CasePass *unmodified =
        first->pass == hoisted->pass ? pass : with_values(builder, first->pass, &values);
    if (!pass || !unmodified) {
        return false;
    }
    LIST_EACH (const VariantPlan, plan, plans) {
        LIST_ADD(arena, &probe->variants,
                 plan == hoisted        ? variant_of(arena, plan->name, pass, steps)
                 : plan == plans->items ? variant_of(arena, plan->name, unmodified, &(RewriteSteps){0})
                                        : (Variant){plan->name});
    }
    builder->last_probe->probe = probe;
    builder->last_probe = probe;
    return true;
}

static bool check_probe_count(Arena *arena, const VariantPlans *plans, Error *error) {
    size_t room = MAX_HOISTED_CHECKS;
    LIST_EACH (const VariantPlan, plan, plans) {
        SpaceAxes axes = hoisted_axes(arena, plan);
        size_t probes = axes.count ? space_count(&axes) : 0;
        if (probes > room) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the hoisted variants have more values to check than the limit of %d in all",
                        MAX_HOISTED_CHECKS);
        }
        room -= probes;
    }
    return true;
}

static bool add_skipped(Builder *builder, const VariantPlan *plan, const char *reason) {
    LIST_ADD(
        builder->arena, &builder->experiment->variants,
        (Variant){plan->name, .skip_reason = arena_string(builder->arena, reason), .origin = plan->origin});
    return true;
}

static bool add_variant(Builder *builder, const VariantPlans *plans, const VariantPlan *plan) {
    Arena *arena = builder->arena;
    if (plan->pass->skip_reason) {
        return add_skipped(builder, plan, plan->pass->skip_reason);
    }
    RewriteSteps steps = {0};
    Form failed = FORM_COUNT;
    if (!rewrite_for(builder, plan, &steps, &failed)) {
        // Only baking puts a point's values before the validator. Another form would fail at every point.
        return failed == FORM_BAKED && plan->pass->tuning && plan != plans->items &&
               add_skipped(builder, plan, builder->error->message);
    }
    Variant variant = variant_of(arena, plan->name, plan->pass, &steps);
    variant.note = note_for(arena, plan, &steps);
    variant.origin = plan->origin;
    LIST_EACH (const RewriteStep, step, &steps) {
        variant.origin.spilled_to_uniform |= step->rewritten.spilled_to_uniform;
    }
    LIST_ADD(arena, &builder->experiment->variants, variant);
    SpaceAxes axes = hoisted_axes(arena, plan);
    for (size_t i = 0; axes.count && i < space_count(&axes); i++) {
        if (!add_probe(builder, plans, plan, &steps, space_at(arena, &axes, i))) {
            return false;
        }
    }
    return true;
}

bool plans_to_experiment(Arena *arena, const Shape *shape, const VariantPlans *plans, uint32_t push_limit,
                         Experiment *experiment, Error *error) {
    if (!check_probe_count(arena, plans, error)) {
        return false;
    }
    *experiment = (Experiment){.id = shape->id,
                               .params = shape->params,
                               .resources = shape->spec.resources,
                               .robust = shape->spec.robust,
                               .warnings = shape->warnings};
    Builder builder = {arena, shape, push_limit, experiment, .last_probe = experiment, .error = error};
    LIST_EACH (const VariantPlan, plan, plans) {
        if (!add_variant(&builder, plans, plan)) {
            return false;
        }
    }
    return true;
}

static Form first_form(const VariantPlan *plan) {
    return plan->placements.count ? plan->placements.items[0].form : FORM_COUNT;
}

bool plans_try(Arena *arena, const Shape *shape, const VariantPlans *plans, Error *error) {
    VariantPlans unlike = {0};
    LIST_EACH (const VariantPlan, plan, plans) {
        const VariantPlan *last = unlike.count ? &unlike.items[unlike.count - 1] : NULL;
        if (!plan->pass->skip_reason &&
            (!last || plan->pass->shader != last->pass->shader || first_form(plan) != first_form(last))) {
            LIST_ADD(arena, &unlike, *plan);
        }
    }
    Experiment experiment;
    return check_probe_count(arena, plans, error) &&
           plans_to_experiment(arena, shape, &unlike, 0, &experiment, error);
}
