#include "study/cases_findings.h"

#include "base/text.h"
#include "study/answers.h"

const StudyKey cases_key = {
    .question = "Does the compiler turn a big switch into a chain of ifs?",
    .variants =
        TERMS({"spec", "a specialization constant chooses the case"},
              {"switch", "a switch on a push constant chooses it"},
              {"if-chain", "a chain of else-ifs chooses it"}, {"search", "a binary search of ifs chooses it"},
              {"select", "every case runs, and one result is kept"}),
    .params =
        TERMS({"labels", "of the cases: dense (0, 1, 2 and so on) or sparse (far apart)"},
              {"body", "of a case: small (3 operations) or large (48)"}, {"cases", "how many there are"},
              {"at", "the case that runs: first, middle, last, or every one in turn"}),
};

// Every case must have its own code. A step is three instructions, and no machine's are under four bytes.
static const VariantPair *merged_switch(const StudyContext *context) {
    static const double least_step_bytes = 8;
    VariantPairs all = evidence_compare(context, ALL_ROWS, "switch", "spec");
    LIST_EACH (const VariantPair, pair, &all) {
        double size = result_code_size(pair->variant);
        if (size > 0 &&
            size < pair_number(pair, "cases") * steps_of(&pair->experiment->params) * least_step_bytes) {
            return pair;
        }
    }
    return NULL;
}

static VariantPairs along(const StudyContext *context, const char *labels, uint32_t cases, ChoiceForm form,
                          const char *at, const char *over) {
    return evidence_between(context, row_of(context, labels, "small", cases, at),
                            row_of(context, labels, "small", cases, over), forms[form]);
}

static bool is_fair_share(Ratio half, Ratio whole) {
    double share = (half.value - 1) / (whole.value - 1);
    return share > 0.25 && share < 0.75;
}

// A chain's time changes from the first case to the middle one, and the same way from there to the last.
// False when it was not measured.
static bool answer_chain(const StudyContext *context, const char *question, const char *labels,
                         uint32_t cases, ChoiceForm form) {
    const VariantPair *whole = along(context, labels, cases, form, "last", "first").items;
    const VariantPair *first_half = along(context, labels, cases, form, "middle", "first").items;
    const VariantPair *second_half = along(context, labels, cases, form, "last", "middle").items;
    if (!whole || !first_half || !second_half) {
        return false;
    }
    Verdict early = first_half->ratio.verdict;
    Verdict late = second_half->ratio.verdict;
    // In a short chain each half can rise by less than the margin.
    bool rises_evenly = whole->ratio.verdict == VERDICT_SLOWER && first_half->ratio.low > 1 &&
                        second_half->ratio.low > 1 && is_fair_share(first_half->ratio, whole->ratio);
    bool is_flat = whole->ratio.verdict == VERDICT_SAME || early == VERDICT_SAME || late == VERDICT_SAME;
    const char *word = rises_evenly                                          ? "Yes"
                       : is_flat                                             ? "No"
                       : early == VERDICT_UNCLEAR || late == VERDICT_UNCLEAR ? "Unclear"
                       : early == late                                       ? "Yes"
                                                                             : "No";
    answer_add(context, question, whole, "%s: the last of %u cases takes %s as long as the first%s.", word,
               cases, answer_factor(context, whole->ratio),
               text_equal(word, "No") && evidence_effect(context, whole->ratio) == VERDICT_SLOWER
                   ? ", but the time does not rise steadily"
                   : "");
    return true;
}

// With the most cases that were measured.
static bool answer_longest_chain(const StudyContext *context, const char *question, const char *labels,
                                 ChoiceForm form) {
    return answer_chain(context, question, labels, MOST_CASES, form) ||
           answer_chain(context, question, labels, USUAL_CASES, form);
}

static void answer_chains(const StudyContext *context) {
    const VariantPair *merged = merged_switch(context);
    if (merged) {
        answer_add(context, cases_key.question, merged,
                   "Unclear: the compiler merged the cases into %s of code, so these times are not those of "
                   "a choice.",
                   text_size(context->arena, (uint64_t)result_code_size(merged->variant)));
    } else if (!answer_longest_chain(context, cases_key.question, "dense", SWITCH)) {
        answer_not_measured(context, cases_key.question);
    }
    answer_longest_chain(context, "Does a switch with sparse labels become a chain?", "sparse", SWITCH);
    answer_longest_chain(context, "Does an if-chain with dense labels stay a chain?", "dense", IF_CHAIN);
    answer_longest_chain(context, "Does an if-chain with sparse labels stay a chain?", "sparse", IF_CHAIN);
}

static Params dense(const StudyContext *context, const char *body, const char *at) {
    return params_copy(context->arena,
                       &PARAMS({"labels", .text = "dense"}, {"body", .text = body}, {"at", .text = at}));
}

static void answer_method(const StudyContext *context, const char *question, ChoiceForm form) {
    VariantPairs all = evidence_compare(context, dense(context, "small", "last"), forms[form], "spec");
    if (all.count < 2) {
        return;
    }
    // A switch of two cases is an if everywhere.
    const VariantPair *fewer = all.count > 2 ? all.items + 1 : all.items;
    const VariantPair *most = evidence_last(all).items;
    Ratio growth = evidence_across(context, most->variant, fewer->variant);
    Verdict over_select =
        evidence_across(context, most->variant, study_timed(context, most->experiment->params, "select"))
            .verdict;
    const char *method = "Unclear";
    if (growth.verdict == VERDICT_SAME || growth.verdict == VERDICT_FASTER) {
        method = "As a jump table would";
    } else if (growth.verdict == VERDICT_SLOWER && over_select == VERDICT_FASTER) {
        method = "By comparisons, since a jump table's time would not grow";
    } else if (growth.verdict == VERDICT_SLOWER && over_select != VERDICT_UNCLEAR &&
               over_select != VERDICT_NONE) {
        method = "As if it ran every case";
    }
    answer_add(context, question, most, "%s: %g dense cases take %s as long as %g.", method,
               pair_number(most, "cases"), answer_factor(context, growth), pair_number(fewer, "cases"));
}

static void answer_costs(const StudyContext *context) {
    static const char specialized[] = "a specialization constant";
    answer_compare(context, evidence_compare(context, PARAMS({"body", .text = "small"}), "switch", "spec"),
                   (AnswerWords){"What does a switch among small cases cost?", "it", specialized});
    answer_compare(
        context, evidence_compare(context, dense(context, "large", "last"), "switch", "spec"),
        (AnswerWords){"What does a switch among large cases cost?", "staying in one case, it", specialized});
    static const struct {
        const char *question, *labels;
        ChoiceForm form;
    } rivals[] = {
        {"How does an if-chain compare with a switch, for dense labels?", "dense", IF_CHAIN},
        {"How does an if-chain compare with a switch, for sparse labels?", "sparse", IF_CHAIN},
        {"How does a binary search of ifs compare with a switch?", "dense", SEARCH},
        {"What does it cost to run every case and select one?", "dense", SELECT},
    };
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        answer_compare(context,
                       evidence_compare(context, PARAMS({"labels", .text = rivals[i].labels}),
                                        forms[rivals[i].form], "switch"),
                       (AnswerWords){rivals[i].question, "it", "the switch"});
    }
}

// Returns the fewest cases from which it is churned.
static const VariantPair *answer_cache(const StudyContext *context) {
    VariantPairs walks = {0};
    VariantPairs all = evidence_compare(context, dense(context, "large", "every"), "switch", "spec");
    LIST_EACH (const VariantPair, walk, &all) {
        Params staying = row_of(context, "dense", "large", pair_number(walk, "cases"), "last");
        walks = evidence_join(context, walks,
                              evidence_between(context, walk->experiment->params, staying, "switch"));
    }
    VariantPairs churned = evidence_onset(walks, VERDICT_SLOWER);
    VariantPairs told = churned.count ? churned : evidence_last(walks);
    if (told.count) {
        double size = result_code_size(told.items->variant);
        const char *subject = arena_format(context->arena, "%s %g large cases%s, running each in turn",
                                           churned.count ? "from" : "with", pair_number(told.items, "cases"),
                                           size > 0 ? arena_format(context->arena, " (%s of code)",
                                                                   text_size(context->arena, (uint64_t)size))
                                                    : "");
        answer_compare(context, told,
                       (AnswerWords){"Does a big switch churn the instruction cache?", subject,
                                     "staying in one", &YES_IF_SLOWER});
    }
    return churned.items;
}

static void plot_position(const StudyContext *context, const char *labels, uint32_t cases) {
    study_add_plot(context,
                   (Plot){.name = arena_format(context->arena, "cases-position-%u-%s", cases, labels),
                          .title = arena_format(context->arena, "Position among %u %s cases", cases, labels),
                          .where = PARAMS({"labels", .text = labels}, {"body", .text = "small"},
                                          {"cases", .number = cases}),
                          .x = "at",
                          .x_label = "the case that runs",
                          .log_y = true});
}

static Plot count_plot(const StudyContext *context, const char *name, const char *title, const char *body,
                       const char *at) {
    return (Plot){.name = name,
                  .title = title,
                  .where = dense(context, body, at),
                  .x = "cases",
                  .x_label = "cases",
                  .log_x = true,
                  .log_y = true};
}

void cases_conclude(const StudyContext *context) {
    answer_chains(context);
    answer_method(context, "How does a switch find its case?", SWITCH);
    answer_method(context, "How does an if-chain find its case?", IF_CHAIN);
    answer_costs(context);
    const VariantPair *churn = answer_cache(context);

    study_add_plot(context,
                   count_plot(context, "cases-count", "The last of many small cases", "small", "last"));
    plot_position(context, "dense", USUAL_CASES);
    plot_position(context, "dense", MOST_CASES);
    plot_position(context, "sparse", MOST_CASES);
    evidence_plot(context, count_plot(context, "cases-cache", "Large cases, each in turn", "large", "every"),
                  churn, "slower than staying in one");
}
