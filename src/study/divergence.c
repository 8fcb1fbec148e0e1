// When does a branch beat computing both sides, and what do idle lanes cost? The shader is divergence.comp.
#include "base/text.h"
#include "study/build.h"
#include "study/findings.h"
#include "study/scramble_reference.h"

enum { SPEC_SELECT = 1, SPEC_SIDES = 2 };
enum { LARGEST_STEPS = 64, USUAL_STEPS = 16, LONGEST_RUN = SCRAMBLED_WORKGROUP };

// One side alone gets more items and rounds, so that a 32nd of the work still fills the device.
enum { ROUNDS = 64, ONE_SIDED_ROUNDS = 256 };

// Of every `period` items, the first `taken` take the first side.
typedef struct {
    uint32_t period, taken;
} Pattern;

typedef struct {
    uint32_t mask, taken, stride, rounds;
} DivergencePush;

static Params two_sided(const StudyContext *context, double steps, double run) {
    return params_copy(context->arena,
                       &PARAMS({"sides", .number = 2}, {"steps", .number = steps}, {"run", .number = run}));
}

static Params one_sided(const StudyContext *context, double lanes) {
    return params_copy(context->arena, &PARAMS({"sides", .number = 1}, {"steps", .number = USUAL_STEPS},
                                               {"lanes", .number = lanes}));
}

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

// ---- The findings

static VariantPairs by_steps(const StudyContext *context, double run) {
    return evidence_compare(context, PARAMS({"sides", .number = 2}, {"run", .number = run}), "branch",
                            "select");
}

static const char *steps_of(const StudyContext *context, const VariantPair *pair) {
    double steps = params_number(pair->params, "steps");
    return arena_format(context->arena, "%g step%s", steps, steps == 1 ? "" : "s");
}

static const VariantPair *conclude_body_size(const StudyContext *context) {
    VariantPairs agreeing = by_steps(context, LONGEST_RUN);
    const VariantPair *largest = evidence_last(&agreeing);
    const VariantPair *onset = evidence_onset(&agreeing, VERDICT_FASTER);
    if (!largest) {
        return NULL;
    }
    const char *answer = "does not beat computing both sides";
    if (onset) {
        const char *below = "";
        if (onset == agreeing.items) {
            below = ", the smallest tried";
        } else if (onset[-1].ratio.verdict == VERDICT_UNCLEAR) {
            below = arena_format(context->arena, " (at %s it is unclear)", steps_of(context, onset - 1));
        }
        answer = arena_format(context->arena, "skips the other side, and wins from %s a side%s",
                              steps_of(context, onset), below);
    } else if (largest->ratio.verdict == VERDICT_UNCLEAR) {
        answer = "may or may not beat computing both sides";
    }
    study_add_finding(
        context, "When a workgroup agrees, a branch %s. At %s (three operations each) it takes %s.", answer,
        steps_of(context, largest), ratio_phrase(context->arena, largest->ratio, "select"));
    return onset;
}

static const VariantPair *conclude_runs(const StudyContext *context) {
    VariantPairs disagreeing = by_steps(context, 1);
    VariantPairs by_run = evidence_compare(
        context, PARAMS({"sides", .number = 2}, {"steps", .number = USUAL_STEPS}), "branch", "select");
    if (!disagreeing.count || !by_run.count) {
        return NULL;
    }
    // A branch also saves the select itself; only a gain beyond the margin means that a side was skipped.
    LIST_EACH (VariantPair, pair, &by_run) {
        pair->ratio = evidence_across(context, pair->variant, by_run.items[0].variant);
    }
    const VariantPair *onset = evidence_onset(&by_run, VERDICT_FASTER);
    const char *runs = "Longer runs of equal conditions do not make it faster: either the compiler turned it "
                       "into a select, or this device runs both sides";
    if (onset) {
        runs = arena_format(
            context->arena,
            "From runs of %g equal conditions on, it takes %s that time (a subgroup has %u lanes)",
            params_number(onset->params, "run"), evidence_factor(context, onset->ratio),
            context->device->subgroup_size);
    } else if (evidence_last(&by_run)->ratio.verdict == VERDICT_UNCLEAR) {
        runs = "Whether longer runs of equal conditions make it faster is unclear";
    }
    study_add_finding(context, "When neighbouring lanes disagree, a branch takes %s. %s.",
                      evidence_range(context, &disagreeing, "select"), runs);
    return onset;
}

static void conclude_lanes(const StudyContext *context) {
    uint32_t size = context->device->subgroup_size;
    VariantPairs one = evidence_compare(context, one_sided(context, 1), "branch", "packed");
    const VariantResult *all = study_timed(context, one_sided(context, size), "branch");
    if (!one.count || !all) {
        return;
    }
    Ratio over_all = evidence_across(context, one.items[0].variant, all);
    study_add_finding(
        context,
        "With one lane in %u active, a dispatch takes %s the time of one with all lanes active, and "
        "%s.",
        size, evidence_factor(context, over_all),
        ratio_phrase(context->arena, one.items[0].ratio, "the same work packed into full subgroups"));
}

// How much of its time a variant keeps when a workgroup agrees.
static Ratio gain_from_agreeing(const StudyContext *context, uint32_t steps, const char *variant) {
    return evidence_across(context, study_timed(context, two_sided(context, steps, LONGEST_RUN), variant),
                           study_timed(context, two_sided(context, steps, 1), variant));
}

// A true branch gains when lanes agree, and a true select cannot.
static void check_forms(const StudyContext *context) {
    uint32_t flattened = 0;
    uint32_t branching = 0;
    uint32_t false_select = 0;
    for (uint32_t steps = 1; steps <= LARGEST_STEPS; steps *= 2) {
        Verdict branch = gain_from_agreeing(context, steps, "branch").verdict;
        flattened = branch == VERDICT_SAME && !branching ? steps : flattened;
        branching = branch == VERDICT_FASTER ? steps : branching;
        if (!false_select && gain_from_agreeing(context, steps, "select").verdict == VERDICT_FASTER) {
            false_select = steps;
        }
    }
    if (flattened && branching) {
        study_add_finding(
            context,
            "Up to steps=%u the branch gains nothing when lanes agree: the compiler has replaced it "
            "with code that runs both sides.",
            flattened);
    }
    if (false_select) {
        study_add_finding(
            context,
            "At steps=%u the select is faster when lanes agree: the compiler has turned it into a "
            "branch, so that ratio compares two branches.",
            false_select);
    }
}

static void conclude(const StudyContext *context) {
    Plot body = {.name = "divergence-body",
                 .title = "Branch against select when a workgroup agrees",
                 .where = PARAMS({"sides", .number = 2}, {"run", .number = LONGEST_RUN}),
                 .x = "steps",
                 .x_label = "steps in each side",
                 .log_x = true};
    evidence_plot(context, body, conclude_body_size(context), "branch wins");
    body.name = "divergence-body-divergent";
    body.title = "Branch against select when neighbouring lanes disagree";
    body.where = PARAMS({"sides", .number = 2}, {"run", .number = 1});
    study_add_plot(context, body);
    evidence_plot(context,
                  (Plot){.name = "divergence-runs",
                         .title = "Runs of equal conditions",
                         .where = PARAMS({"sides", .number = 2}, {"steps", .number = USUAL_STEPS}),
                         .x = "run",
                         .x_label = "items in a run",
                         .log_x = true},
                  conclude_runs(context), "a side is skipped");
    conclude_lanes(context);
    study_add_plot(context, (Plot){.name = "divergence-lanes",
                                   .title = "Idle lanes",
                                   .where = PARAMS({"sides", .number = 1}),
                                   .x = "lanes",
                                   .x_label = "active lanes in a subgroup",
                                   .y = PLOT_TIME,
                                   .log_x = true,
                                   .log_y = true});
    check_forms(context);
}

const Study study_divergence = {
    .name = "divergence",
    .question = "When does a branch beat computing both sides, and what do idle lanes cost?",
    .order = 50,
    .plan = plan,
    .build = build,
    .conclude = conclude,
};
