// Reading a study's results, and adding its findings and plots.
// A missing or untimed variant is never an error here: it gives VERDICT_NONE, or is left out.
#pragma once

#include "study/study.h"

typedef LIST(const ExperimentResult *) StudyResults;

// This study's experiments that have the given parameters, in the order of its table.
StudyResults study_select(const StudyContext *context, Params where);

// The variant in the first such experiment; null unless it has a time.
const VariantResult *study_timed(const StudyContext *context, Params where, const char *variant);

// One timed variant over another of the same experiment, paired.
Ratio study_compare(const StudyContext *context, const VariantResult *variant, const VariantResult *over);

PRINTF_LIKE(2) void study_add_finding(const StudyContext *context, const char *format, ...);

// Copies `where` and sets the study. A plot with fewer than two experiments is left out.
void study_add_plot(const StudyContext *context, Plot plot);

// ---- Several experiments at once, for findings about how a cost changes with a parameter

// A variant over a variant of another experiment. Their samples are not pairs and the clock may have drifted
// between them, so the interval spans both variants' quartiles, and only a difference of more than
// EVIDENCE_MARGIN_PERCENT, or the run's threshold if that is larger, counts.
enum { EVIDENCE_MARGIN_PERCENT = 10 };
Ratio evidence_across(const StudyContext *context, const VariantResult *variant, const VariantResult *over);

// "1.25×", or "an unclear 0.93× to 1.20×".
const char *evidence_factor(const StudyContext *context, Ratio ratio);

// One variant over another in one experiment.
typedef struct {
    const Params *params;
    const VariantResult *variant, *over;
    Ratio ratio;
} VariantPair;

typedef LIST(VariantPair) VariantPairs;

// In each experiment that matches `where` and timed both, in the order of the study's table.
VariantPairs evidence_compare(const StudyContext *context, Params where, const char *variant,
                              const char *over);

size_t evidence_count(const VariantPairs *pairs, Verdict verdict);

// Null when there are none.
const VariantPair *evidence_last(const VariantPairs *pairs);

// The first from which all have the verdict; null when the last does not.
const VariantPair *evidence_onset(const VariantPairs *pairs, Verdict verdict);

// Words that fit after "takes", for at least one comparison: "1.02× to 3.10× the time of spec",
// "1.02× to 3.10× the time of spec (2 of 8 unclear)", "the same time as spec".
const char *evidence_range(const StudyContext *context, const VariantPairs *pairs, const char *other);

// Adds the plot, with a mark at the value of its x in `marked`, unless that is null.
void evidence_plot(const StudyContext *context, Plot plot, const VariantPair *marked, const char *label);
