#include "study/cases_findings.h"

#include "base/text.h"
#include "study/findings.h"

const StudyKey cases_key = {
    .question = "Is a big switch a chain of ifs, and does it churn the instruction cache?",
};

static void conclude_forms(const StudyContext *context) {
    Params row = row_of(context, "dense", "small", USUAL_CASES, "last");
    Text text = {.arena = context->arena};
    VariantPairs against_spec = evidence_compare(context, row, "switch", "spec");
    if (!against_spec.count) {
        return;
    }
    text_add(&text, "In the last of %d small cases, the switch takes %s", USUAL_CASES,
             ratio_phrase(context->arena, against_spec.items[0].ratio, "spec"));
    const char *joint = ". The";
    for (ChoiceForm form = IF_CHAIN; form < CHOICE_FORM_COUNT; form++) {
        VariantPairs other = evidence_compare(context, row, forms[form], "switch");
        if (other.count) {
            text_add(&text, "%s %s takes %s", joint, forms[form],
                     ratio_phrase(context->arena, other.items[0].ratio, "the switch"));
            joint = "; the";
        }
    }
    study_add_finding(context, "%s.", text_string(&text));
}

// What a form's time in the first, middle and last case says about its machine code. Null when not measured.
static const char *shape_of(const StudyContext *context, const char *labels, uint32_t cases,
                            ChoiceForm form) {
    const VariantResult *along[3];
    for (size_t at = 0; at < COUNT_OF(along); at++) {
        along[at] =
            study_timed(context, row_of(context, labels, "small", cases, position_names[at]), forms[form]);
        if (!along[at]) {
            return NULL;
        }
    }
    Ratio whole = evidence_across(context, along[2], along[0]);
    Verdict early = evidence_across(context, along[1], along[0]).verdict;
    Verdict late = evidence_across(context, along[2], along[1]).verdict;
    const char *shape = "unclear";
    if (whole.verdict == VERDICT_SAME || early == VERDICT_SAME || late == VERDICT_SAME) {
        shape = "no chain";
    } else if (early != VERDICT_UNCLEAR && late != VERDICT_UNCLEAR) {
        shape = early == late ? "a chain" : "no chain";
    }
    return arena_format(context->arena, "%.*f× among %u cases (%s)", whole.value < 10 ? 2 : 1, whole.value,
                        cases, shape);
}

static void conclude_position(const StudyContext *context, const char *labels) {
    static const uint32_t counts[] = {USUAL_CASES, MOST_CASES};
    const char *shapes[IF_CHAIN + 1];
    for (ChoiceForm form = SWITCH; form <= IF_CHAIN; form++) {
        StringList parts = {0};
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            const char *shape = shape_of(context, labels, counts[i], form);
            if (shape) {
                LIST_ADD(context->arena, &parts, shape);
            }
        }
        if (!parts.count) {
            return;
        }
        shapes[form] = text_join(context->arena, &parts, " and ");
    }
    study_add_finding(context,
                      "With %s labels, going from the first case to the last scales the switch's time by %s. "
                      "It scales the if-chain's by %s.",
                      labels, shapes[SWITCH], shapes[IF_CHAIN]);
}

static VariantPairs by_count(const StudyContext *context, const char *body, const char *at, ChoiceForm form) {
    return evidence_compare(context,
                            PARAMS({"labels", .text = "dense"}, {"body", .text = body}, {"at", .text = at}),
                            forms[form], "spec");
}

static double cases_in(const VariantPair *pair) {
    return params_number(pair->params, "cases");
}

static void conclude_count(const StudyContext *context, ChoiceForm form) {
    VariantPairs all = by_count(context, "small", "last", form);
    if (all.count < 2) {
        return;
    }
    // A switch of two cases is an if everywhere.
    const VariantPair *fewer = all.count > 2 ? all.items + 1 : all.items;
    const VariantPair *most = evidence_last(&all);
    Ratio growth = evidence_across(context, most->variant, fewer->variant);
    Ratio over_select =
        evidence_across(context, most->variant, study_timed(context, *most->params, "select"));
    const char *meaning = "which leaves unclear how it finds a case";
    if (growth.verdict == VERDICT_SAME || growth.verdict == VERDICT_FASTER) {
        meaning = "as a jump table would";
    } else if (growth.verdict == VERDICT_SLOWER && over_select.verdict == VERDICT_FASTER) {
        meaning = "so it searches by comparisons: a jump table's time would not grow";
    } else if (growth.verdict == VERDICT_SLOWER && over_select.verdict != VERDICT_UNCLEAR) {
        meaning = "and no less than the select, as if it ran every case";
    }
    study_add_finding(context, "With %g dense cases the %s takes %s its time with %g, %s.", cases_in(most),
                      forms[form], evidence_factor(context, growth), cases_in(fewer), meaning);
}

static const char *large_cases(const StudyContext *context, const VariantPair *pair) {
    double size = result_code_size(pair->variant);
    return arena_format(
        context->arena, "%g large cases%s", cases_in(pair),
        size > 0 ? arena_format(context->arena, " (%s of code)", text_size(context->arena, (uint64_t)size))
                 : "");
}

static const VariantPair *conclude_cache(const StudyContext *context) {
    VariantPairs walks = by_count(context, "large", "every", SWITCH);
    LIST_EACH (VariantPair, walk, &walks) {
        Params staying = row_of(context, "dense", "large", cases_in(walk), "last");
        walk->ratio = evidence_across(context, walk->variant, study_timed(context, staying, "switch"));
    }
    const VariantPair *most = evidence_last(&walks);
    if (!most || most->ratio.verdict == VERDICT_NONE) {
        return NULL;
    }
    const VariantPair *onset = evidence_onset(&walks, VERDICT_SLOWER);
    const char *meaning = "There is no sign that the instruction cache is churned";
    if (onset == most) {
        meaning = "The cost starts only there, and points to the instruction cache";
    } else if (onset) {
        meaning = arena_format(context->arena, "The cost starts at %s, which points to the instruction cache",
                               large_cases(context, onset));
    } else if (most->ratio.verdict == VERDICT_UNCLEAR) {
        meaning = "Whether the instruction cache is churned is unclear";
    }
    study_add_finding(context, "Running each of %s in turn takes %s the time of staying in one. %s.",
                      large_cases(context, most), evidence_factor(context, most->ratio), meaning);
    return onset;
}

// Every case must have its own code. A step is three instructions, and no machine's are under four bytes.
static void check_code_size(const StudyContext *context) {
    static const double least_step_bytes = 8;
    VariantPairs all = evidence_compare(context, (Params){0}, "switch", "spec");
    LIST_EACH (const VariantPair, pair, &all) {
        double size = result_code_size(pair->variant);
        if (size > 0 && size < cases_in(pair) * steps_of(pair->params) * least_step_bytes) {
            study_add_finding(
                context,
                "The switch at %s has only %s of code: the compiler merged its cases, so these times "
                "are not those of a choice.",
                params_format(context->arena, pair->params), text_size(context->arena, (uint64_t)size));
            return;
        }
    }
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
    Params where = PARAMS({"labels", .text = "dense"}, {"body", .text = body}, {"at", .text = at});
    return (Plot){.name = name,
                  .title = title,
                  .where = params_copy(context->arena, &where),
                  .x = "cases",
                  .x_label = "cases",
                  .log_x = true,
                  .log_y = true};
}

void cases_conclude(const StudyContext *context) {
    conclude_forms(context);
    conclude_position(context, "dense");
    conclude_position(context, "sparse");
    conclude_count(context, SWITCH);
    conclude_count(context, IF_CHAIN);
    const VariantPair *churn = conclude_cache(context);
    check_code_size(context);

    study_add_plot(context,
                   count_plot(context, "cases-count", "The last of many small cases", "small", "last"));
    plot_position(context, "dense", USUAL_CASES);
    plot_position(context, "dense", MOST_CASES);
    plot_position(context, "sparse", MOST_CASES);
    evidence_plot(context, count_plot(context, "cases-cache", "Large cases, each in turn", "large", "every"),
                  churn, "slower than staying in one");
}
