// Weighing several experiments at once, for findings about how a cost changes with a parameter.
// A missing or untimed variant is never an error here: it gives VERDICT_NONE, or is left out.
#pragma once

#include "study/build.h"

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
} Comparison;

typedef LIST(Comparison) Comparisons;

// In each experiment that matches `where` and timed both, in the order of the study's table.
Comparisons evidence_compare(const StudyContext *context, Params where, const char *variant,
                             const char *over);

size_t evidence_count(const Comparisons *comparisons, Verdict verdict);

// Null when there are none.
const Comparison *evidence_last(const Comparisons *comparisons);

// The first from which all have the verdict; null when the last does not.
const Comparison *evidence_onset(const Comparisons *comparisons, Verdict verdict);

// Words that fit after "takes", for at least one comparison: "1.02× to 3.10× the time of spec",
// "1.02× to 3.10× the time of spec (2 of 8 unclear)", "the same time as spec".
const char *evidence_range(const StudyContext *context, const Comparisons *comparisons, const char *other);

// Adds the plot, with a mark at the value of its x in `marked`, unless that is null.
void evidence_plot(const StudyContext *context, Plot plot, const Comparison *marked, const char *label);
