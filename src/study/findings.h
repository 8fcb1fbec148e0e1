// Reading a study's results, and adding its plots. answers.h words what was read.
// A missing or untimed variant is never an error here: it gives VERDICT_NONE, or is left out.
#pragma once

#include "study/study.h"

// For the lists of a StudyKey: TERMS({"spec", "a specialization constant"}, ...).
#define TERMS(...) \
    { (Term[]){__VA_ARGS__}, sizeof((Term[]){__VA_ARGS__}) / sizeof(Term) }

#define ALL_ROWS ((Params){0})

// The variant in the first of this study's experiments that has the parameters; null unless it has a time.
const VariantResult *study_timed(const StudyContext *context, Params where, const char *variant);

// Copies `where` and sets the study. A plot with fewer than two experiments is left out.
void study_add_plot(const StudyContext *context, Plot plot);

// A difference of less than this, or of the run's threshold if that is larger, settles no study's question.
enum { EVIDENCE_MARGIN_PERCENT = 10 };

// The ratio's verdict by that margin.
Verdict evidence_effect(const StudyContext *context, Ratio ratio);

// A variant over a variant of another experiment. Their samples are not pairs and the clock may have drifted
// between them, so the interval spans both variants' quartiles or ranges, and the verdict is by the margin.
Ratio evidence_across(const StudyContext *context, const VariantResult *variant, const VariantResult *over);

// One variant over another.
typedef struct {
    const ExperimentResult *experiment; // of `variant`
    const VariantResult *variant, *over;
    Ratio ratio;
} VariantPair;

typedef LIST(VariantPair) VariantPairs;

static inline double pair_number(const VariantPair *pair, const char *param) {
    return params_number(&pair->experiment->params, param);
}

static inline const char *pair_text(const VariantPair *pair, const char *param) {
    return params_text(&pair->experiment->params, param);
}

// In each experiment that matches `where` and timed both, in the order of the study's table.
VariantPairs evidence_compare(const StudyContext *context, Params where, const char *variant,
                              const char *over);

// The variant in each experiment that matches `where`, over itself in the first that matches `base`.
VariantPairs evidence_between(const StudyContext *context, Params where, Params base, const char *variant);

VariantPairs evidence_join(const StudyContext *context, VariantPairs first, VariantPairs second);

size_t evidence_count(VariantPairs pairs, Verdict verdict);

// ---- Parts of a list. Each is empty when there is no such pair, so `items` is then null.

VariantPairs evidence_first(VariantPairs pairs);
VariantPairs evidence_last(VariantPairs pairs);

// The longest end of the list in which all have the verdict.
VariantPairs evidence_onset(VariantPairs pairs, Verdict verdict);

// The one that is surely the furthest towards VERDICT_SLOWER or VERDICT_FASTER, among those of that verdict.
VariantPairs evidence_extreme(VariantPairs pairs, Verdict verdict);

// Adds the plot, with a mark at the value of its x in `marked`, unless that is null.
void evidence_plot(const StudyContext *context, Plot plot, const VariantPair *marked, const char *label);
