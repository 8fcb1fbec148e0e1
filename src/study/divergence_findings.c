#include "study/divergence_findings.h"

#include "base/text.h"
#include "model/format.h"
#include "study/answers.h"

const StudyKey divergence_key = {
    .question = "Do both sides of a branch always run?",
    .variants =
        TERMS({"select", "both sides run, and one result is kept"}, {"branch", "an if chooses the side"},
              {"packed", "only the active items run, side by side"}),
    .params = TERMS({"sides", "2: an if and an else; 1: the other threads have nothing to do"},
                    {"steps", "in each side, of three operations each"},
                    {"run", "neighbouring items that have the same condition"},
                    {"lanes", "active threads in each subgroup"}),
};

static const char BOTH_SIDES[] = "computing both sides";

static VariantPairs by_steps(const StudyContext *context, double run) {
    return evidence_compare(context, PARAMS({"sides", .number = 2}, {"run", .number = run}), "branch",
                            "select");
}

static const char *step_count(const StudyContext *context, double steps) {
    return format_count(context->arena, (size_t)steps, "step");
}

// How a variant's time changes when a workgroup agrees. A true branch gains, and a true select cannot.
static Verdict when_agreeing(const StudyContext *context, double steps, const char *variant) {
    const VariantPair *pair = evidence_between(context, two_sided(context, steps, LONGEST_RUN),
                                               two_sided(context, steps, 1), variant)
                                  .items;
    return pair ? pair->ratio.verdict : VERDICT_NONE;
}

static void answer_sides(const StudyContext *context) {
    static const AnswerOpenings openings = {"It seems so", "No", "It seems so", "It seems so", "It seems so"};
    VariantPairs largest = evidence_last(by_steps(context, LONGEST_RUN));
    if (largest.count &&
        when_agreeing(context, pair_number(largest.items, "steps"), "select") == VERDICT_FASTER) {
        answer_add(
            context, divergence_key.question, largest.items,
            "Unclear: the compiler seems to have made a branch of the code that should compute both sides.");
        return;
    }
    answer_compare(context, largest,
                   (AnswerWords){divergence_key.question, "when neighbouring threads agree, a branch",
                                 BOTH_SIDES, &openings});
}

// Returns the smallest size from which a branch wins.
static const VariantPair *answer_size(const StudyContext *context) {
    static const char question[] = "From what size does a branch win, when a workgroup agrees?";
    VariantPairs all = by_steps(context, LONGEST_RUN);
    const VariantPair *onset = evidence_onset(all, VERDICT_FASTER).items;
    if (onset) {
        const char *below = onset == all.items                           ? ", the smallest tried"
                            : onset[-1].ratio.verdict == VERDICT_UNCLEAR ? "; the next smaller is unclear"
                                                                         : "";
        answer_add(context, question, onset, "From %s a side%s.",
                   step_count(context, pair_number(onset, "steps")), below);
    }
    return onset;
}

// Returns the shortest run in which a side is skipped.
static const VariantPair *answer_runs(const StudyContext *context) {
    static const char question[] = "How many neighbours must agree before a side is skipped?";
    // A branch also saves the select itself; only a gain beyond the margin means that a side was skipped.
    VariantPairs by_run =
        evidence_between(context, PARAMS({"sides", .number = 2}, {"steps", .number = USUAL_STEPS}),
                         two_sided(context, USUAL_STEPS, 1), "branch");
    const VariantPair *onset = evidence_onset(by_run, VERDICT_FASTER).items;
    const VariantPair *longest = evidence_last(by_run).items;
    if (onset) {
        answer_add(context, question, onset, "%g threads, where a subgroup has %u.",
                   pair_number(onset, "run"), context->device->subgroup_size);
    } else if (longest) {
        answer_add(context, question, longest, "%s",
                   longest->ratio.verdict == VERDICT_UNCLEAR
                       ? "Unclear."
                       : "No number helps: the compiler made a select of the branch, or this device runs "
                         "both sides.");
    }
    return onset;
}

static void answer_lanes(const StudyContext *context) {
    uint32_t size = context->device->subgroup_size;
    answer_compare(context, evidence_compare(context, one_sided(context, 1), "branch", "packed"),
                   (AnswerWords){"What do idle threads cost?",
                                 arena_format(context->arena, "with one in %u active, the work", size),
                                 "when it is packed into full subgroups"});
    answer_compare(context,
                   evidence_between(context, one_sided(context, 1), one_sided(context, size), "branch"),
                   (AnswerWords){"Is the lone active thread itself slower?", "its dispatch",
                                 "one with all threads active", &YES_IF_SLOWER});
}

static void answer_compiled_forms(const StudyContext *context) {
    uint32_t flattened = 0;
    uint32_t branching = 0;
    uint32_t false_select = 0;
    for (uint32_t steps = 1; steps <= LARGEST_STEPS; steps *= 2) {
        Verdict branch = when_agreeing(context, steps, "branch");
        flattened = branch == VERDICT_SAME && !branching ? steps : flattened;
        branching = branch == VERDICT_FASTER ? steps : branching;
        if (!false_select && when_agreeing(context, steps, "select") == VERDICT_FASTER) {
            false_select = steps;
        }
    }
    if (flattened && branching) {
        answer_add(context, "Does the compiler keep a small branch?", NULL,
                   "No: up to %s a side it gains nothing when threads agree, so both sides run.",
                   step_count(context, flattened));
    }
    if (false_select) {
        answer_add(context, "Does the compiler keep the select?", NULL,
                   "It seems not: at %s a side it is faster when threads agree, as a branch is.",
                   step_count(context, false_select));
    }
}

void divergence_conclude(const StudyContext *context) {
    answer_sides(context);
    const VariantPair *size = answer_size(context);
    const VariantPair *run = answer_runs(context);
    answer_compare(context, by_steps(context, 1),
                   (AnswerWords){"What does a branch cost when neighbours disagree?", "it", BOTH_SIDES});
    answer_compiled_forms(context);
    answer_lanes(context);

    Plot body = {.name = "divergence-body",
                 .title = "Branch against select when a workgroup agrees",
                 .where = PARAMS({"sides", .number = 2}, {"run", .number = LONGEST_RUN}),
                 .x = "steps",
                 .x_label = "steps in each side",
                 .log_x = true};
    evidence_plot(context, body, size, "branch wins");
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
                  run, "a side is skipped");
    study_add_plot(context, (Plot){.name = "divergence-lanes",
                                   .title = "Idle lanes",
                                   .where = PARAMS({"sides", .number = 1}),
                                   .x = "lanes",
                                   .x_label = "active lanes in a subgroup",
                                   .y = PLOT_TIME,
                                   .log_x = true,
                                   .log_y = true});
}
