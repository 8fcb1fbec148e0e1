#include "study/divergence_findings.h"

#include "base/text.h"
#include "study/findings.h"

const StudyKey divergence_key = {
    .question = "When does a branch beat computing both sides, and what do idle lanes cost?",
};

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

void divergence_conclude(const StudyContext *context) {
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
