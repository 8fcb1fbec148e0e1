// When does a branch beat computing both sides, and what do idle lanes cost? The shader is divergence.comp.
#include "base/text.h"
#include "study/build.h"
#include "study/code_answers.h"
#include "study/divergence_findings.h"
#include "study/scramble_reference.h"

enum { SPEC_SELECT = 1, SPEC_SIDES = 2 };

// One side alone gets more items and rounds, so that a 32nd of the work still fills the device.
enum { ROUNDS = 64, ONE_SIDED_ROUNDS = 256 };

// Of every `period` items, the first `taken` take the first side.
typedef struct {
    uint32_t period, taken;
} Pattern;

typedef struct {
    uint32_t mask, taken, stride, rounds;
} DivergencePush;

static void plan(const StudyContext *context, StudyTable *table) {
    uint32_t growth = context->quick ? 4 : 2;
    uint32_t largest = context->quick ? USUAL_STEPS : LARGEST_STEPS;
    for (uint32_t steps = 1; steps <= largest; steps *= growth) {
        for (uint32_t run = 1; run <= LONGEST_RUN; run *= steps == USUAL_STEPS ? growth : LONGEST_RUN) {
            study_add_row(context, table, two_sided(context, steps, run));
        }
    }
    uint32_t size = context->device->subgroup_size;
    for (uint32_t lanes = 1; lanes < size; lanes *= growth) {
        study_add_row(context, table, one_sided(context, lanes));
    }
    study_add_row(context, table, one_sided(context, size));
}

// ---- The experiments

typedef struct {
    uint32_t items, steps, sides, rounds;
    const uint32_t *first_side, *second_side; // what each makes of one period of inputs
} DivergenceWork;

static const uint32_t *after_side(const StudyContext *context, const DivergenceWork *work,
                                  const uint32_t *inputs, uint32_t function) {
    uint32_t *values = arena_copy(context->arena, inputs, STUDY_PERIOD * sizeof *inputs);
    for (uint32_t round = 0; round < work->rounds; round++) {
        scrambled_apply(function, work->steps, values, STUDY_PERIOD);
    }
    return values;
}

static Resource expected_outputs(const StudyContext *context, const DivergenceWork *work, Pattern pattern) {
    size_t period = (size_t)MIN_OF((uint64_t)pattern.period * STUDY_PERIOD, work->items);
    uint32_t *values = ARENA_NEW(context->arena, uint32_t, period);
    for (size_t i = 0; i < period; i++) {
        bool first = (i & (pattern.period - 1)) < pattern.taken;
        values[i] = (first ? work->first_side : work->second_side)[i % STUDY_PERIOD];
    }
    return scrambled_outputs(work->items, values, period);
}

static Dispatch dispatch_of(const StudyContext *context, const DivergenceWork *work, Pattern pattern,
                            bool select) {
    DivergencePush push = {.mask = pattern.period - 1, .taken = pattern.taken, .rounds = work->rounds};
    Dispatch dispatch =
        scrambled_dispatch(context, "divergence", work->steps, work->items, STUDY_BYTES(context, push));
    study_specialize(context, &dispatch.shader, SPEC_SELECT, select);
    study_specialize(context, &dispatch.shader, SPEC_SIDES, work->sides);
    dispatch.subgroup_size = context->device->subgroup_size; // the patterns are made for it
    return dispatch;
}

// As many active items with no idle ones between them, as after a compaction.
static void add_packed(const StudyContext *context, Experiment *experiment, DivergenceWork work,
                       uint32_t lanes) {
    Pattern all = {1, 1};
    work.items = work.items / context->device->subgroup_size * lanes;
    Variant *variant =
        study_add_variant(context, experiment, "packed", dispatch_of(context, &work, all, false));
    variant->note = "only the active items, side by side";
    LIST_ADD(context->arena, &variant->resources, expected_outputs(context, &work, all));
}

static void build(const StudyContext *context, Experiment *experiment) {
    const Params *params = &experiment->params;
    const uint32_t *inputs = scrambled_words(context, 0, STUDY_PERIOD);
    uint32_t size = context->device->subgroup_size;
    DivergenceWork work = {.steps = (uint32_t)params_number(params, "steps"),
                           .sides = (uint32_t)params_number(params, "sides")};
    work.items = work.sides == 2 ? scrambled_items(context, 4)
                                 : MAX_OF(scrambled_items(context, 1), size * SCRAMBLED_WORKGROUP);
    work.rounds = work.sides == 2 ? ROUNDS : ONE_SIDED_ROUNDS;
    work.first_side = after_side(context, &work, inputs, 0);
    work.second_side = work.sides == 2 ? after_side(context, &work, inputs, 1) : inputs;

    uint32_t run = (uint32_t)params_number(params, "run");
    uint32_t lanes = (uint32_t)params_number(params, "lanes");
    Pattern pattern = work.sides == 2 ? (Pattern){2 * run, run} : (Pattern){size, lanes};
    LIST_ADD(context->arena, &experiment->resources, scrambled_inputs(work.items, inputs, STUDY_PERIOD));
    LIST_ADD(context->arena, &experiment->resources, expected_outputs(context, &work, pattern));
    study_add_variant(context, experiment, "select", dispatch_of(context, &work, pattern, true));
    study_add_variant(context, experiment, "branch", dispatch_of(context, &work, pattern, false));

    if (work.sides == 1) {
        add_packed(context, experiment, work, lanes);
    }
}

const Study study_divergence = {
    .name = "divergence",
    .key = &divergence_key,
    .order = 10,
    .plan = plan,
    .build = build,
    .conclude = divergence_conclude,
    .read_code = divergence_read_code,
};
