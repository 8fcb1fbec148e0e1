#include "study/findings.h"

#include "base/text.h"
#include "stats/stats.h"

static double quantile(const VariantResult *variant, double fraction) {
    return stats_quantile(variant->samples_ns.items, variant->samples_ns.count, fraction);
}

Ratio evidence_across(const StudyContext *context, const VariantResult *variant, const VariantResult *over) {
    if (!variant || !over || !variant->samples_ns.count || !over->samples_ns.count) {
        return (Ratio){0};
    }
    double low = quantile(variant, 0.25) / quantile(over, 0.75);
    double high = quantile(variant, 0.75) / quantile(over, 0.25);
    double margin = MAX_OF(EVIDENCE_MARGIN_PERCENT, context->settings->threshold_percent);
    return (Ratio){stats_verdict(low, high, margin), variant->median_ns / over->median_ns, low, high};
}

static const char *times(const StudyContext *context, double factor) {
    return arena_format(context->arena, "%.*f×", factor < 10 ? 2 : 1, factor);
}

const char *evidence_factor(const StudyContext *context, Ratio ratio) {
    if (ratio.verdict == VERDICT_UNCLEAR) {
        return arena_format(context->arena, "an unclear %s to %s", times(context, ratio.low),
                            times(context, ratio.high));
    }
    return times(context, ratio.value);
}

Comparisons evidence_compare(const StudyContext *context, Params where, const char *variant,
                             const char *over) {
    Comparisons comparisons = {0};
    StudyResults results = study_select(context, where);
    for (size_t i = 0; i < results.count; i++) {
        const ExperimentResult *experiment = results.items[i];
        Comparison found = {&experiment->params, result_variant(experiment, variant),
                            result_variant(experiment, over)};
        if (found.variant && found.variant->median_ns > 0 && found.over && found.over->median_ns > 0) {
            found.ratio = study_compare(context, found.variant, found.over);
        }
        if (found.ratio.verdict != VERDICT_NONE) {
            LIST_ADD(context->arena, &comparisons, found);
        }
    }
    return comparisons;
}

size_t evidence_count(const Comparisons *comparisons, Verdict verdict) {
    size_t count = 0;
    LIST_EACH (const Comparison, comparison, comparisons) {
        count += comparison->ratio.verdict == verdict;
    }
    return count;
}

const Comparison *evidence_last(const Comparisons *comparisons) {
    return comparisons->count ? &comparisons->items[comparisons->count - 1] : NULL;
}

const Comparison *evidence_onset(const Comparisons *comparisons, Verdict verdict) {
    const Comparison *onset = NULL;
    for (size_t i = comparisons->count; i > 0 && comparisons->items[i - 1].ratio.verdict == verdict; i--) {
        onset = &comparisons->items[i - 1];
    }
    return onset;
}

const char *evidence_range(const StudyContext *context, const Comparisons *comparisons, const char *other) {
    Ratio first = comparisons->items[0].ratio;
    double least = first.value;
    double most = first.value;
    LIST_EACH (const Comparison, comparison, comparisons) {
        least = MIN_OF(least, comparison->ratio.value);
        most = MAX_OF(most, comparison->ratio.value);
    }
    size_t unclear = evidence_count(comparisons, VERDICT_UNCLEAR);
    bool one_verdict = evidence_count(comparisons, first.verdict) == comparisons->count;
    bool one_figure = !unclear && text_equal(times(context, least), times(context, most));
    if (comparisons->count == 1 || (one_verdict && (first.verdict == VERDICT_SAME || one_figure))) {
        return study_phrase(context, first, other);
    }
    return arena_format(
        context->arena, "%s to %s the time of %s%s", times(context, least), times(context, most), other,
        unclear ? arena_format(context->arena, " (%zu of %zu unclear)", unclear, comparisons->count) : "");
}

void evidence_plot(const StudyContext *context, Plot plot, const Comparison *marked, const char *label) {
    if (marked) {
        LIST_ADD(context->arena, &plot.marks, (PlotMark){params_number(marked->params, plot.x), label});
    }
    study_add_plot(context, plot);
}
