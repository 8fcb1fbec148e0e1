#include "study/mixed_findings.h"

#include "base/text.h"
#include "mixed.h"
#include "study/answers.h"

const StudyKey mixed_key = {
    .question = "When each item picks its own function, is anything faster than a switch?",
    .variants = TERMS({"switch", "a switch on each item's type"},
                      {"select", "every function runs, and one result is kept"},
                      {"binned", "passes sort the items by type in memory"},
                      {"regroup", "regroup.glsl sorts them within a workgroup"},
                      {"presorted", "a yardstick: the switch on sorted input"}),
    .params = TERMS({"types", "how many functions there are"},
                    {"mix", "of the items' types: random, skewed (90% are one) or single"},
                    {"depth", "times that an item's function is applied"}),
};

// The variants that may be used in place of the switch.
static const Term rivals[] = {
    {"regroup", "regrouping the items within a workgroup"},
    {"binned", "sorting the items in memory"},
    {"select", "computing every function"},
};

static void answer_fastest(const StudyContext *context) {
    Params where = row(context, OP_COUNT, "random", USUAL_DEPTH);
    VariantPairs all = {0};
    const char *names[COUNT_OF(rivals)];
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        names[all.count] = rivals[i].meaning;
        all = evidence_join(context, all, evidence_compare(context, where, "switch", rivals[i].name));
    }
    VariantPairs best = evidence_extreme(all, VERDICT_SLOWER);
    if (best.count) {
        answer_compare(context, best,
                       (AnswerWords){mixed_key.question,
                                     arena_format(context->arena,
                                                  "with %d functions in random order, the switch", OP_COUNT),
                                     names[best.items - all.items], &YES_IF_SLOWER});
    } else if (all.count) {
        answer_add(context, mixed_key.question, all.items,
                   "%s beats the switch's %s for %d functions in random order.",
                   all.count < COUNT_OF(rivals) ? "Unclear: this device skipped some ways, and no other"
                   : evidence_count(all, VERDICT_UNCLEAR) ? "Unclear: nothing surely"
                                                          : "No: nothing",
                   text_duration(context->arena, all.items->variant->median_ns), OP_COUNT);
    } else {
        answer_not_measured(context, mixed_key.question);
    }
}

static void answer_order(const StudyContext *context) {
    Params random = PARAMS({"types", .number = OP_COUNT}, {"mix", .text = "random"});
    const char *subject = arena_format(context->arena, "with %d random types, it", OP_COUNT);
    answer_compare(context, evidence_compare(context, random, "switch", "presorted"),
                   (AnswerWords){"What does a random order cost the switch?", subject, "on sorted input"});
    answer_compare(context, evidence_compare(context, random, "regroup", "presorted"),
                   (AnswerWords){"How near does regrouping come to sorted input?", subject,
                                 "the switch on sorted input"});
}

static void answer_wins(const StudyContext *context) {
    VariantPairs all = evidence_compare(context, ALL_ROWS, "regroup", "switch");
    size_t unclear = evidence_count(all, VERDICT_UNCLEAR);
    if (all.count) {
        answer_add(context, "How often does regrouping beat the switch?", NULL,
                   "In %zu of %zu experiments%s.", evidence_count(all, VERDICT_FASTER), all.count,
                   unclear ? arena_format(context->arena, " (%zu unclear)", unclear) : "");
    }
}

static void answer_extreme(const StudyContext *context, const Term *rival, Verdict verdict) {
    VariantPairs all = evidence_compare(context, ALL_ROWS, rival->name, "switch");
    VariantPairs extreme = evidence_extreme(all, verdict);
    const char *question = arena_format(context->arena, "Where does %s %s most?", rival->meaning,
                                        verdict == VERDICT_FASTER ? "gain" : "lose");
    if (extreme.count) {
        const char *subject = arena_format(
            context->arena, "with %g types, a %s mix and depth %g, it", pair_number(extreme.items, "types"),
            pair_text(extreme.items, "mix"), pair_number(extreme.items, "depth"));
        answer_compare(context, extreme, (AnswerWords){question, subject, "the switch"});
    } else if (all.count) {
        answer_add(context, question, NULL, "Nowhere%s.",
                   evidence_count(all, VERDICT_UNCLEAR) ? " clearly" : "");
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
    answer_fastest(context);
    answer_order(context);
    answer_wins(context);
    for (const Term *rival = rivals; rival < rivals + COUNT_OF(rivals); rival++) {
        answer_extreme(context, rival, VERDICT_FASTER);
        answer_extreme(context, rival, VERDICT_SLOWER);
    }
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
