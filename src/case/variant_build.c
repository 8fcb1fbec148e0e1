// Makes the variants that plans describe, by rewriting their shaders, and the probes of hoisted ones.
#include "base/text.h"
#include "case/space.h"
#include "case/variant_list.h"

// One rewrite. Its keys are those of the setup; the rewrite's own point into the shader as it was by then.
typedef struct {
    Moves moves;
    Rewritten rewritten;
} Step;

typedef LIST(Step) Steps;

typedef struct {
    Arena *arena;
    const Shape *shape;
    uint32_t push_limit;
    Experiment *experiment;
    Experiment *last_probe;
    Error *error;
} Builder;

static Moves moves_to(Arena *arena, const Plan *plan, Form form) {
    Moves moves = {0};
    LIST_EACH (const Placement, placement, &plan->placements) {
        Form now = placement->key.constant ? FORM_SPEC : FORM_PUSH;
        if (placement->form == form && form != now) {
            LIST_ADD(arena, &moves, setup_move(plan->setup, placement->key));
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

static Variant variant_of(Arena *arena, const char *name, const Setup *setup, const Steps *steps) {
    Variant variant = {.name = name, .buffers = setup->uniforms};
    Dispatch dispatch = setup->dispatch;
    LIST_EACH (const Step, step, steps) {
        Scalar *values = ARENA_NEW(arena, Scalar, step->moves.count);
        for (size_t i = 0; i < step->moves.count; i++) {
            values[i] = setup_value(setup, step->moves.items[i].key);
        }
        rewritten_apply(arena, &step->rewritten, values, &dispatch, &variant.buffers);
    }
    LIST_ADD(arena, &variant.dispatches, dispatch);
    return variant;
}

static bool rewrite_for(Builder *builder, const Plan *plan, Steps *steps) {
    // Hoisting comes last, so that each of its bodies has the other moves in it.
    static const Form order[] = {FORM_SPEC, FORM_BAKED, FORM_UBO, FORM_PUSH, FORM_HOISTED};
    Arena *arena = builder->arena;
    Slot slot = builder->shape->free_slot;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        Step step = {moves_to(arena, plan, order[i])};
        if (!step.moves.count) {
            continue;
        }
        Shader shader = variant_of(arena, plan->name, plan->setup, steps).dispatches.items[0].shader;
        Rewrite rewrite = {shader, order[i], step.moves, builder->push_limit, &slot};
        if ((steps->count && !find_keys_again(arena, &rewrite, builder->error)) ||
            !spirv_rewrite(arena, &rewrite, &step.rewritten, builder->error)) {
            return FAIL_AT(builder->error, "%s: ", plan->setup->program->path);
        }
        slot.binding += step.rewritten.uniform_bytes != 0;
        LIST_ADD(arena, steps, step);
    }
    return true;
}

static Axes hoisted_axes(Arena *arena, const Plan *plan) {
    Axes axes = {0};
    Moves moves = moves_to(arena, plan, FORM_HOISTED);
    LIST_EACH (const Move, move, &moves) {
        if (move->hoisted.count) {
            LIST_ADD(arena, &axes,
                     (Axis){{OPTION_VALUES, move->key.name, .origin.place = "--values"},
                            {move->hoisted.items, move->hoisted.count}});
        }
    }
    return axes;
}

static const char *note_for(Arena *arena, const Plan *plan, const Steps *steps) {
    StringList notes = {0};
    LIST_EACH (const Step, step, steps) {
        if (step->rewritten.note) {
            LIST_ADD(arena, &notes, step->rewritten.note);
        }
    }
    Moves moves = moves_to(arena, plan, FORM_HOISTED);
    LIST_EACH (const Move, move, &moves) {
        if (move->hoisted.count &&
            !value_list_contains(&(ScalarList){move->hoisted.items, move->hoisted.count}, move->value)) {
            LIST_ADD(arena, &notes,
                     arena_format(arena, "fallback: %s=%s is not among --values", move->key.name,
                                  scalar_format(arena, move->value)));
        }
    }
    return notes.count ? text_join(arena, &notes, "; ") : NULL;
}

// Null on failure.
static const Setup *with_values(Builder *builder, const Setup *setup, const Recipe *values) {
    Recipe series = recipe_join(builder->arena, &setup->series, values);
    Setup *changed = ARENA_NEW(builder->arena, Setup, 1);
    Missing none = {0};
    return setup_make(builder->arena, setup->program, &series, &builder->experiment->buffers, changed, &none,
                      builder->error)
               ? changed
               : NULL;
}

// Runs the hoisted variant with other values, against its own unmodified shader in the baseline's place.
// The other variants have no dispatches here, and so sit it out.
static bool add_probe(Builder *builder, const Plans *plans, const Plan *hoisted, const Steps *steps,
                      Recipe values) {
    Arena *arena = builder->arena;
    Experiment *probe = ARENA_NEW(arena, Experiment, 1);
    *probe = (Experiment){.id = series_name(arena, &values), .robust = builder->experiment->robust};
    LIST_EACH (const Buffer, buffer, &builder->experiment->buffers) {
        LIST_ADD(arena, &probe->buffers, *buffer);
        // What is expected holds for the timed values only.
        probe->buffers.items[probe->buffers.count - 1].expected = (Bytes){0};
    }
    const Plan *first = plans->items;
    while (first->setup->program != hoisted->setup->program) {
        first++;
    }
    const Setup *setup = with_values(builder, hoisted->setup, &values);
    const Setup *unmodified =
        first->setup == hoisted->setup ? setup : with_values(builder, first->setup, &values);
    if (!setup || !unmodified) {
        return false;
    }
    LIST_EACH (const Plan, plan, plans) {
        LIST_ADD(arena, &probe->variants,
                 plan == hoisted        ? variant_of(arena, plan->name, setup, steps)
                 : plan == plans->items ? variant_of(arena, plan->name, unmodified, &(Steps){0})
                                        : (Variant){plan->name});
    }
    builder->last_probe->probe = probe;
    builder->last_probe = probe;
    return true;
}

static bool check_probe_count(Arena *arena, const Plans *plans, Error *error) {
    size_t room = MAX_HOISTED_CHECKS;
    LIST_EACH (const Plan, plan, plans) {
        Axes axes = hoisted_axes(arena, plan);
        size_t probes = axes.count ? series_count(&axes) : 0;
        if (probes > room) {
            return FAIL(error, EXIT_BAD_INPUT,
                        "the hoisted variants have more values to check than the limit of %d in all",
                        MAX_HOISTED_CHECKS);
        }
        room -= probes;
    }
    return true;
}

bool plans_to_experiment(Arena *arena, const Shape *shape, const Plans *plans, uint32_t push_limit,
                         Experiment *experiment, Error *error) {
    if (!check_probe_count(arena, plans, error)) {
        return false;
    }
    *experiment = shape->experiment;
    Builder builder = {arena, shape, push_limit, experiment, .last_probe = experiment, .error = error};
    LIST_EACH (const Plan, plan, plans) {
        Steps steps = {0};
        if (!rewrite_for(&builder, plan, &steps)) {
            return false;
        }
        Variant variant = variant_of(arena, plan->name, plan->setup, &steps);
        variant.note = note_for(arena, plan, &steps);
        LIST_ADD(arena, &experiment->variants, variant);
        Axes axes = hoisted_axes(arena, plan);
        for (size_t i = 0; axes.count && i < series_count(&axes); i++) {
            if (!add_probe(&builder, plans, plan, &steps, series_at(arena, &axes, i))) {
                return false;
            }
        }
    }
    return true;
}

static Form first_form(const Plan *plan) {
    return plan->placements.count ? plan->placements.items[0].form : FORM_COUNT;
}

bool plans_try(Arena *arena, const Shape *shape, const Plans *plans, Error *error) {
    Plans unlike = {0};
    LIST_EACH (const Plan, plan, plans) {
        if (plan == plans->items || plan->setup->program != plan[-1].setup->program ||
            first_form(plan) != first_form(plan - 1)) {
            LIST_ADD(arena, &unlike, *plan);
        }
    }
    Experiment experiment;
    return check_probe_count(arena, plans, error) &&
           plans_to_experiment(arena, shape, &unlike, 0, &experiment, error);
}
