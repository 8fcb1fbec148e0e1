#include "study/findings.h"

#include "base/text.h"
#include "stats/stats.h"

StudyResults study_select(const StudyContext *context, Params where) {
    StudyResults found = {0};
    LIST_EACH (const ExperimentResult, experiment, &context->result->experiments) {
        if (text_equal(experiment->study, context->name) && params_match(&experiment->params, &where)) {
            LIST_ADD(context->arena, &found, experiment);
        }
    }
    return found;
}

const VariantResult *study_timed(const StudyContext *context, Params where, const char *variant) {
    StudyResults found = study_select(context, where);
    const VariantResult *result = found.count ? result_variant(found.items[0], variant) : NULL;
    return result && result->median_ns > 0 ? result : NULL;
}

Ratio study_compare(const StudyContext *context, const VariantResult *variant, const VariantResult *over) {
    LIST_EACH (const ExperimentResult, experiment, &context->result->experiments) {
        if (variant && over && result_variant(experiment, variant->name) == variant) {
            return bench_compare(experiment, variant, over, context->settings->threshold_percent);
        }
    }
    return (Ratio){0};
}

void study_add_finding(const StudyContext *context, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Finding finding = {context->name, arena_vformat(context->arena, format, arguments)};
    va_end(arguments);
    LIST_ADD(context->arena, &context->result->findings, finding);
}

void study_add_plot(const StudyContext *context, Plot plot) {
    plot.study = context->name;
    plot.where = params_copy(context->arena, &plot.where);
    if (study_select(context, plot.where).count >= 2) {
        LIST_ADD(context->arena, &context->result->plots, plot);
    }
}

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

VariantPairs evidence_compare(const StudyContext *context, Params where, const char *variant,
                              const char *over) {
    VariantPairs pairs = {0};
    StudyResults results = study_select(context, where);
    for (size_t i = 0; i < results.count; i++) {
        const ExperimentResult *experiment = results.items[i];
        VariantPair found = {&experiment->params, result_variant(experiment, variant),
                             result_variant(experiment, over)};
        if (found.variant && found.variant->median_ns > 0 && found.over && found.over->median_ns > 0) {
            found.ratio = study_compare(context, found.variant, found.over);
        }
        if (found.ratio.verdict != VERDICT_NONE) {
            LIST_ADD(context->arena, &pairs, found);
        }
    }
    return pairs;
}

size_t evidence_count(const VariantPairs *pairs, Verdict verdict) {
    size_t count = 0;
    LIST_EACH (const VariantPair, pair, pairs) {
        count += pair->ratio.verdict == verdict;
    }
    return count;
}

const VariantPair *evidence_last(const VariantPairs *pairs) {
    return pairs->count ? &pairs->items[pairs->count - 1] : NULL;
}

const VariantPair *evidence_onset(const VariantPairs *pairs, Verdict verdict) {
    const VariantPair *onset = NULL;
    for (size_t i = pairs->count; i > 0 && pairs->items[i - 1].ratio.verdict == verdict; i--) {
        onset = &pairs->items[i - 1];
    }
    return onset;
}

const char *evidence_range(const StudyContext *context, const VariantPairs *pairs, const char *other) {
    Ratio first = pairs->items[0].ratio;
    double least = first.value;
    double most = first.value;
    LIST_EACH (const VariantPair, pair, pairs) {
        least = MIN_OF(least, pair->ratio.value);
        most = MAX_OF(most, pair->ratio.value);
    }
    size_t unclear = evidence_count(pairs, VERDICT_UNCLEAR);
    bool one_verdict = evidence_count(pairs, first.verdict) == pairs->count;
    bool one_figure = !unclear && text_equal(times(context, least), times(context, most));
    if (pairs->count == 1 || (one_verdict && (first.verdict == VERDICT_SAME || one_figure))) {
        return ratio_phrase(context->arena, first, other);
    }
    return arena_format(
        context->arena, "%s to %s the time of %s%s", times(context, least), times(context, most), other,
        unclear ? arena_format(context->arena, " (%zu of %zu unclear)", unclear, pairs->count) : "");
}

void evidence_plot(const StudyContext *context, Plot plot, const VariantPair *marked, const char *label) {
    if (marked) {
        LIST_ADD(context->arena, &plot.marks, (PlotMark){params_number(marked->params, plot.x), label});
    }
    study_add_plot(context, plot);
}
