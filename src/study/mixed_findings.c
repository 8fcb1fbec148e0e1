#include "study/mixed_findings.h"

#include "base/text.h"
#include "mixed.h"
#include "study/findings.h"

const StudyKey mixed_key = {
    .question = "Each item carries its own function number: is anything faster than a switch?",
};

// The contender that clearly beats the switch by most; null when none does.
static const VariantResult *winner(const StudyContext *context, Params where) {
    static const char *const contenders[] = {"select", "binned", "regroup"};
    const VariantResult *best = NULL;
    for (size_t i = 0; i < COUNT_OF(contenders); i++) {
        const VariantResult *variant = study_timed(context, where, contenders[i]);
        if (variant && variant->ratio.verdict == VERDICT_FASTER &&
            (!best || variant->ratio.value < best->ratio.value)) {
            best = variant;
        }
    }
    return best;
}

static void conclude_answer(const StudyContext *context) {
    Params where = row(context, OP_COUNT, "random", USUAL_DEPTH);
    const VariantResult *plain = study_timed(context, where, "switch");
    const VariantResult *presorted = study_timed(context, where, "presorted");
    const VariantResult *best = winner(context, where);
    if (!plain || !presorted) {
        return;
    }
    Text text = {.arena = context->arena};
    text_add(&text, "With %d random types at depth %d, ", OP_COUNT, USUAL_DEPTH);
    if (best) {
        text_add(&text, "%s beats the switch: %s against %s, and it takes %s.", best->name,
                 text_duration(context->arena, best->median_ns),
                 text_duration(context->arena, plain->median_ns),
                 ratio_phrase(context->arena, study_compare(context, best, presorted), "presorted input"));
    } else {
        text_add(&text, "nothing clearly beats the switch (%s). Presorted input takes %s.",
                 text_duration(context->arena, plain->median_ns),
                 ratio_phrase(context->arena, presorted->ratio, "random input"));
    }
    study_add_finding(context, "%s", text_string(&text));
}

static void conclude_random(const StudyContext *context, const char *variant, const char *meaning) {
    VariantPairs all = evidence_compare(
        context, PARAMS({"types", .number = OP_COUNT}, {"mix", .text = "random"}), variant, "switch");
    if (all.count) {
        study_add_finding(context, "Over all depths of %d random types, %s (%s) takes %s.", OP_COUNT, variant,
                          meaning, evidence_range(context, &all, "the switch"));
    }
}

static void conclude_losses(const StudyContext *context) {
    VariantPairs all = evidence_compare(context, (Params){0}, "regroup", "switch");
    const VariantPair *worst = NULL;
    LIST_EACH (const VariantPair, pair, &all) {
        if (pair->ratio.verdict == VERDICT_SLOWER && (!worst || pair->ratio.value > worst->ratio.value)) {
            worst = pair;
        }
    }
    if (!all.count) {
        return;
    }
    size_t wins = evidence_count(&all, VERDICT_FASTER);
    if (worst) {
        study_add_finding(
            context,
            "Regrouping wins in %zu of %zu experiments and loses in %zu. It loses most at %s, where "
            "it takes %s.",
            wins, all.count, evidence_count(&all, VERDICT_SLOWER),
            params_format(context->arena, worst->params),
            ratio_phrase(context->arena, worst->ratio, "the switch"));
    } else {
        study_add_finding(context, "Regrouping wins in %zu of %zu experiments, and clearly loses in none.",
                          wins, all.count);
    }
    VariantPairs single = evidence_compare(context, PARAMS({"mix", .text = "single"}), "regroup", "switch");
    if (single.count) {
        study_add_finding(context, "When all items have one type, regrouping takes %s.",
                          evidence_range(context, &single, "the switch"));
    }
}

static void plot_depths(const StudyContext *context, const char *name, const char *title, double types,
                        const char *mix) {
    study_add_plot(context, (Plot){.name = name,
                                   .title = title,
                                   .where = PARAMS({"types", .number = types}, {"mix", .text = mix}),
                                   .x = "depth",
                                   .x_label = "times the function is applied",
                                   .y = PLOT_TIME,
                                   .log_x = true,
                                   .log_y = true});
}

void mixed_conclude(const StudyContext *context) {
    conclude_answer(context);
    conclude_random(context, "select", "computing every function");
    conclude_random(context, "binned", "sorting in device memory");
    conclude_losses(context);
    plot_depths(context, "mixed-depth", "26 random types", OP_COUNT, "random");
    plot_depths(context, "mixed-depth-few", "3 random types", FEW_TYPES, "random");
    study_add_plot(context,
                   (Plot){.name = "mixed-mix",
                          .title = "26 types at depth 64, by how they are mixed",
                          .where = PARAMS({"types", .number = OP_COUNT}, {"depth", .number = USUAL_DEPTH}),
                          .x = "mix",
                          .x_label = "mix of types",
                          .y = PLOT_TIME,
                          .log_y = true});
}
