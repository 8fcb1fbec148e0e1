#include "case/variant_build.h"

#include "base/text.h"
#include "case/resources.h"
#include "case/space.h"
#include "model/format.h"
#include "rewrite/host_values.h"

// One rewrite. Its keys are those of the pass; the rewrite's own point into the shader as it was by then.
typedef struct {
    size_t pass; // its index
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

static Moves moves_to(Arena *arena, const VariantPlan *plan, const CasePass *pass, Form form) {
    Moves moves = {0};
    LIST_EACH (const Placement, placement, &plan->placements) {
        if (placement->pass == pass && placement->form == form && form != key_form(placement->key)) {
            LIST_ADD(arena, &moves, pass_move(pass, placement->key));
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
        if (key_find(arena, interface, key_by_number(arena, move->key), KEYS_ALL, &move->key, error) !=
            KEY_FOUND) {
            return false;
        }
    }
    return true;
}

// The pass after those of the steps that are its own. `uniforms` gets the buffers that hold its values.
static Dispatch dispatch_of(Arena *arena, const CasePoint *point, size_t index, const RewriteSteps *steps,
                            Resources *uniforms) {
    const CasePass *pass = &point->passes.items[index];
    Dispatch dispatch = pass->dispatch;
    *uniforms = pass->uniforms;
    LIST_EACH (const RewriteStep, step, steps) {
        if (step->pass != index) {
            continue;
        }
        Scalar *values = ARENA_NEW(arena, Scalar, step->moves.count);
        for (size_t i = 0; i < step->moves.count; i++) {
            values[i] = pass_value(pass, step->moves.items[i].key);
        }
        rewritten_apply(arena, &step->rewritten, values, &dispatch, uniforms);
    }
    return dispatch;
}

// Passes may hold other values in one slot, so each buffer gets a name, which no user's can be.
static void bind_uniforms(Arena *arena, const Resources *uniforms, const char *pass_name, Dispatch *dispatch,
                          Resources *resources) {
    dispatch->binds.capacity = dispatch->binds.count; // so that adding makes a copy
    LIST_EACH (const Resource, uniform, uniforms) {
        Resource named = *uniform;
        named.id =
            (ResourceId){arena_format(arena, "%s of %s", resource_describe(arena, uniform), pass_name)};
        LIST_ADD(arena, resources, named);
        LIST_ADD(arena, &dispatch->binds, (Bind){uniform->id.slot, named.id});
    }
}

static Variant variant_of(Arena *arena, const char *name, const CasePoint *point, const RewriteSteps *steps) {
    Variant variant = {.name = name};
    LIST_EACH (const Resource, own, &point->resources) {
        LIST_ADD(arena, &variant.resources, *own);
    }
    for (size_t i = 0; i < point->passes.count; i++) {
        const CasePass *source = &point->passes.items[i];
        Resources uniforms;
        Pass pass = {source->shader->path ? PASS_DISPATCH : PASS_CLEAR,
                     dispatch_of(arena, point, i, steps, &uniforms), source->cleared, source->repeat,
                     source->shader->pass_name};
        bind_uniforms(arena, &uniforms, pass.name, &pass.dispatch, &variant.resources);
        LIST_ADD(arena, &variant.passes, pass);
    }
    return variant;
}

static bool has_lists(const Moves *moves) {
    LIST_EACH (const Move, move, moves) {
        if (move->hoisted.count) {
            return true;
        }
    }
    return false;
}

// The hoisted keys of all passes that have values.
static Moves hoisted_moves(Arena *arena, const VariantPlan *plan) {
    Moves all = {0};
    LIST_EACH (const Placement, placement, &plan->placements) {
        Move move = pass_move(placement->pass, placement->key);
        if (placement->form == FORM_HOISTED && move.hoisted.count) {
            LIST_ADD(arena, &all, move);
        }
    }
    return all;
}

static Moves constants_of(Arena *arena, const Moves *moves) {
    Moves constants = {0};
    LIST_EACH (const Move, move, moves) {
        if (move->key.constant) {
            LIST_ADD(arena, &constants, *move);
        }
    }
    return constants;
}

// `failed` is the form that could not be made.
static bool rewrite_pass(Builder *builder, const VariantPlan *plan, size_t index, RewriteSteps *steps,
                         Form *failed) {
    // Hoisting comes last, so that each of its bodies has the other moves in it.
    static const Form order[] = {FORM_SPEC, FORM_BAKED, FORM_UBO, FORM_PUSH, FORM_HOISTED};
    Arena *arena = builder->arena;
    const CasePass *pass = &plan->point->passes.items[index];
    Slot slot = builder->shape->free_slot;
    size_t steps_before = steps->count;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        RewriteStep step = {index, moves_to(arena, plan, pass, order[i])};
        // A pass that has none of the listed keys only gets the others at run time.
        Form form = order[i] == FORM_HOISTED && !has_lists(&step.moves) && hoisted_moves(arena, plan).count
                        ? FORM_PUSH
                        : order[i];
        if (form != order[i]) {
            step.moves = constants_of(arena, &step.moves);
        }
        if (!step.moves.count) {
            continue;
        }
        Shader shader = dispatch_of(arena, plan->point, index, steps, &(Resources){0}).shader;
        Rewrite rewrite = {shader, form, step.moves, builder->push_limit, &slot};
        if ((steps->count > steps_before && !find_keys_again(arena, &rewrite, builder->error)) ||
            !spirv_rewrite(arena, &rewrite, &step.rewritten, builder->error)) {
            *failed = order[i];
            return FAIL_AT(builder->error, "%s: ", pass->shader->path);
        }
        slot.binding += step.rewritten.uniform_bytes != 0;
        LIST_ADD(arena, steps, step);
    }
    return true;
}

// A key that several passes have is one axis.
static SpaceAxes hoisted_axes(Arena *arena, const VariantPlan *plan) {
    SpaceAxes axes = {0};
    StringList keys = {0};
    Moves moves = hoisted_moves(arena, plan);
    LIST_EACH (const Move, move, &moves) {
        if (text_list_has(&keys, move->key.name)) {
            continue;
        }
        SpaceAxis axis = {{OPTION_VALUES, move->key.name, .origin.place = "--values"}};
        LIST_EACH (const Scalar, value, &move->hoisted) {
            LIST_ADD(arena, &axis.values, scalar_format(arena, *value));
        }
        LIST_ADD(arena, &keys, move->key.name);
        LIST_ADD(arena, &axes, axis);
    }
    return axes;
}

static void add_note(Arena *arena, StringList *notes, const char *note) {
    if (note && !text_list_has(notes, note)) {
        LIST_ADD(arena, notes, note);
    }
}

static const char *note_for(Arena *arena, const VariantPlan *plan, const RewriteSteps *steps, bool runs) {
    StringList notes = {0};
    LIST_EACH (const RewriteStep, step, steps) {
        add_note(arena, &notes, step->rewritten.note);
    }
    Moves moves = hoisted_moves(arena, plan);
    LIST_EACH (const Move, move, &moves) {
        if (runs && !scalar_list_has(&(ScalarList){move->hoisted.items, move->hoisted.count}, move->value)) {
            add_note(arena, &notes,
                     arena_format(arena, "fallback: %s=%s is not among --values",
                                  format_key(arena, move->key.name), scalar_format(arena, move->value)));
        }
    }
    return notes.count ? text_join(arena, &notes, "; ") : NULL;
}

static bool with_values(Builder *builder, ResourceTable *table, const OptionList *values, CasePoint *point) {
    point->series = option_list_join(builder->arena, &point->series, values);
    return (point_make(table, &builder->shape->variants, point, &(MissingInputs){0}, builder->error) &&
            resources_check_own(table, &point->resources, builder->error)) ||
           FAIL_AT(builder->error, "with %s of --values, ", space_point_name(builder->arena, values));
}

// Runs the hoisted variant with other values, against its own unmodified shaders in the baseline's place.
// The other variants have no passes here, and so sit it out. What is expected holds for the timed values
// only.
static bool add_probe(Builder *builder, const VariantPlans *plans, const VariantPlan *hoisted,
                      const RewriteSteps *steps, OptionList values) {
    Arena *arena = builder->arena;
    const VariantPlan *first = plans->items;
    while (first->point->variant != hoisted->point->variant || first->point->skip_reason) {
        first++;
    }
    ResourceTable table = resource_table_afresh(arena, builder->shape->table);
    CasePoint unmodified = *first->point;
    CasePoint point = *hoisted->point;
    if (!with_values(builder, &table, &values, &unmodified) ||
        (first->point != hoisted->point && !with_values(builder, &table, &values, &point))) {
        return false;
    }
    point = first->point == hoisted->point ? unmodified : point;
    Experiment *probe = ARENA_NEW(arena, Experiment, 1);
    *probe = (Experiment){.id = space_point_name(arena, &values),
                          .resources = resources_in_use(&table),
                          .robust = builder->experiment->robust};
    const char *reference =
        first == plans->items ? first->name : arena_format(arena, "%s (unmodified)", hoisted->name);
    LIST_EACH (const VariantPlan, plan, plans) {
        LIST_ADD(arena, &probe->variants,
                 plan == hoisted        ? variant_of(arena, plan->name, &point, steps)
                 : plan == plans->items ? variant_of(arena, reference, &unmodified, &(RewriteSteps){0})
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
    if (plan->point->skip_reason) {
        return add_skipped(builder, plan, plan->point->skip_reason);
    }
    RewriteSteps steps = {0};
    Form failed = FORM_COUNT;
    bool ok = true;
    for (size_t i = 0; ok && i < plan->point->passes.count; i++) {
        ok = rewrite_pass(builder, plan, i, &steps, &failed);
    }
    if (!ok) {
        // Only baking puts a point's values before the validator. Another form would fail at every point.
        return failed == FORM_BAKED && plan->point->tuning && plan != plans->items &&
               add_skipped(builder, plan, builder->error->message);
    }
    Variant variant = variant_of(arena, plan->name, plan->point, &steps);
    bool runs = !builder->shape->table->is_bare;
    variant.note = note_for(arena, plan, &steps, runs);
    variant.origin = plan->origin;
    LIST_EACH (const RewriteStep, step, &steps) {
        variant.origin.spilled_to_uniform |= step->rewritten.spilled_to_uniform;
    }
    LIST_ADD(arena, &builder->experiment->variants, variant);
    SpaceAxes axes = hoisted_axes(arena, plan);
    for (size_t i = 0; runs && axes.count && i < space_count(&axes); i++) {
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
                               .queue = shape->queue,
                               .evict = shape->evict,
                               .other_work_bytes = shape->other_work_bytes,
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
        if (!plan->point->skip_reason &&
            (!last || plan->point->variant != last->point->variant || first_form(plan) != first_form(last))) {
            LIST_ADD(arena, &unlike, *plan);
        }
    }
    Experiment experiment;
    return check_probe_count(arena, plans, error) &&
           plans_to_experiment(arena, shape, &unlike, 0, &experiment, error);
}

bool plans_try_shape(Arena *scratch, const Case *loaded, const Shape *shape, size_t index, Error *error) {
    VariantPlans plans;
    if (!plans_for_run(scratch, shape, &plans, error)) {
        return false;
    }
    if (plans.count * loaded->shapes.count > MAX_VARIANTS_IN_ALL_SHAPES) {
        return FAIL(error, EXIT_BAD_INPUT,
                    "%zu variants in each of %zu experiments are past the limit of %d in all", plans.count,
                    loaded->shapes.count, MAX_VARIANTS_IN_ALL_SHAPES);
    }
    return index > 0 || plans_try(scratch, shape, &plans, error); // the first shape stands for all
}
