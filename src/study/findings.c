#include "study/findings.h"

#include "base/text.h"
#include "stats/stats.h"

typedef LIST(const ExperimentResult *) StudyResults;

static StudyResults select_rows(const StudyContext *context, Params where) {
    StudyResults found = {0};
    LIST_EACH (const ExperimentResult, experiment, &context->result->experiments) {
        if (text_equal(experiment->study, context->name) && params_match(&experiment->params, &where)) {
            LIST_ADD(context->arena, &found, experiment);
        }
    }
    return found;
}

static const VariantResult *timed_in(const ExperimentResult *experiment, const char *name) {
    const VariantResult *variant = result_variant(experiment, name);
    return variant_has_time(variant) ? variant : NULL;
}

const VariantResult *study_timed(const StudyContext *context, Params where, const char *variant) {
    StudyResults found = select_rows(context, where);
    return found.count ? timed_in(found.items[0], variant) : NULL;
}

void study_add_plot(const StudyContext *context, Plot plot) {
    plot.study = context->name;
    plot.where = params_copy(context->arena, &plot.where);
    if (select_rows(context, plot.where).count >= 2) {
        LIST_ADD(context->arena, &context->result->plots, plot);
    }
}

Verdict evidence_effect(const StudyContext *context, Ratio ratio) {
    return stats_verdict(ratio.low, ratio.high,
                         MAX_OF(EVIDENCE_MARGIN_PERCENT, context->settings->threshold_percent));
}

// The quartiles of a few samples say little, so there it is their ends.
static double tail_of(const VariantResult *variant) {
    enum { ENOUGH_FOR_QUARTILES = 10 };
    return variant->samples_ns.count < ENOUGH_FOR_QUARTILES ? 0 : 0.25;
}

Ratio evidence_across(const StudyContext *context, const VariantResult *variant, const VariantResult *over) {
    if (!variant || !over || !variant->samples_ns.count || !over->samples_ns.count) {
        return (Ratio){0};
    }
    Ratio ratio = {.value = variant->median_ns / over->median_ns,
                   .low = bench_quantile(variant, tail_of(variant)) / bench_quantile(over, 1 - tail_of(over)),
                   .high =
                       bench_quantile(variant, 1 - tail_of(variant)) / bench_quantile(over, tail_of(over))};
    ratio.verdict = evidence_effect(context, ratio);
    return ratio;
}

VariantPairs evidence_compare(const StudyContext *context, Params where, const char *variant,
                              const char *over) {
    VariantPairs pairs = {0};
    StudyResults results = select_rows(context, where);
    LIST_EACH (const ExperimentResult *const, experiment, &results) {
        VariantPair pair = {*experiment, timed_in(*experiment, variant), timed_in(*experiment, over)};
        if (pair.variant && pair.over) {
            pair.ratio =
                bench_compare(*experiment, pair.variant, pair.over, context->settings->threshold_percent);
        }
        if (pair.ratio.verdict != VERDICT_NONE) {
            LIST_ADD(context->arena, &pairs, pair);
        }
    }
    return pairs;
}

VariantPairs evidence_between(const StudyContext *context, Params where, Params base, const char *variant) {
    VariantPairs pairs = {0};
    StudyResults results = select_rows(context, where);
    const VariantResult *over = study_timed(context, base, variant);
    LIST_EACH (const ExperimentResult *const, experiment, &results) {
        VariantPair pair = {*experiment, timed_in(*experiment, variant), over};
        pair.ratio = evidence_across(context, pair.variant, over);
        if (pair.ratio.verdict != VERDICT_NONE) {
            LIST_ADD(context->arena, &pairs, pair);
        }
    }
    return pairs;
}

VariantPairs evidence_join(const StudyContext *context, VariantPairs first, VariantPairs second) {
    VariantPairs both = {0};
    for (size_t i = 0; i < first.count + second.count; i++) {
        LIST_ADD(context->arena, &both, i < first.count ? first.items[i] : second.items[i - first.count]);
    }
    return both;
}

size_t evidence_count(VariantPairs pairs, Verdict verdict) {
    size_t count = 0;
    LIST_EACH (const VariantPair, pair, &pairs) {
        count += pair->ratio.verdict == verdict;
    }
    return count;
}

VariantPairs evidence_first(VariantPairs pairs) {
    return pairs.count ? (VariantPairs){pairs.items, 1} : (VariantPairs){0};
}

VariantPairs evidence_last(VariantPairs pairs) {
    return pairs.count ? (VariantPairs){pairs.items + pairs.count - 1, 1} : (VariantPairs){0};
}

VariantPairs evidence_onset(VariantPairs pairs, Verdict verdict) {
    VariantPairs end = {0};
    for (size_t i = pairs.count; i > 0 && pairs.items[i - 1].ratio.verdict == verdict; i--) {
        end = (VariantPairs){pairs.items + i - 1, end.count + 1};
    }
    return end;
}

VariantPairs evidence_extreme(VariantPairs pairs, Verdict verdict) {
    VariantPairs found = {0};
    double furthest = 0;
    LIST_EACH (VariantPair, pair, &pairs) {
        double at_least = verdict == VERDICT_SLOWER ? pair->ratio.low : 1 / pair->ratio.high;
        if (pair->ratio.verdict == verdict && at_least > furthest) {
            furthest = at_least;
            found = (VariantPairs){pair, 1};
        }
    }
    return found;
}

void evidence_plot(const StudyContext *context, Plot plot, const VariantPair *marked, const char *label) {
    if (marked) {
        LIST_ADD(context->arena, &plot.marks, (PlotMark){pair_number(marked, plot.x), label});
    }
    study_add_plot(context, plot);
}
