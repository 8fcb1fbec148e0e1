#include "report/figure_rows.h"

#include <math.h>

#include "model/format.h"
#include "report/cells.h"
#include "report/sample_spread.h"
#include "stats/stats.h"

enum { BINS = 41 }; // odd, so that the median has the middle one

static void share_axis(Figure *figure, ChartAxis axis, const char *title) {
    axis.title = title;
    LIST_EACH (Chart, chart, &figure->charts) {
        chart->x = axis;
    }
}

static void add_bar(Charting *charting, Chart *chart, const char *name, Point point, Numbers *ends) {
    Series *series = chart_series(charting, chart, name);
    LIST_ADD(charting->arena, &series->points, point);
    LIST_ADD(charting->arena, ends, point.low);
    LIST_ADD(charting->arena, ends, point.high);
}

static const char *ratio_label(Arena *arena, Ratio ratio) {
    return arena_format(arena, "%s (%s)", format_ratio(arena, ratio), format_interval(arena, ratio));
}

static Point time_bar(Arena *arena, const ExperimentResult *experiment, const VariantResult *variant) {
    if (!variant_has_time(variant)) {
        return (Point){.label = status_name(variant->status), .is_gap = true};
    }
    Spread spread = spread_of(variant);
    const char *label = format_time(arena, variant->median_ns);
    if (variant->ratio.verdict != VERDICT_NONE) {
        Cell ratio = marked_ratio_cell(arena, experiment, variant, ratio_label(arena, variant->ratio));
        label = arena_format(arena, "%s, %s", label, ratio.text);
    }
    return (Point){variant->median_ns, 0, spread.low_ns, spread.high_ns, label};
}

Figure figure_of_times(Charting *charting) {
    Arena *arena = charting->arena;
    Figure figure = {"times"};
    Numbers ends = {0};
    for (const ReportSection *section = charting->sections; section < charting->sections + charting->count;
         section++) {
        if (section->experiments.count != 1 || section->result->advice) {
            continue;
        }
        Chart chart = {CHART_BARS, section->result, section_title(section),
                       section_has_ratios(section) ? "whiskers: middle 90% of samples; brackets: 95% interval"
                                                   : "whiskers: middle 90% of samples"};
        const ExperimentResult *experiment = section->experiments.items[0];
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            add_bar(charting, &chart, chart_label(charting, &chart, variant->name),
                    time_bar(arena, experiment, variant), &ends);
        }
        if (section_has_noisy_ratios(section)) {
            LIST_ADD(arena, &chart.notes, NOISY_MARK " noisy: the ratio and the two times disagree");
        }
        figure_add(arena, &figure, &chart);
    }
    share_axis(&figure, axis_of_measurements(arena, &ends, UNIT_TIME, false), "median time");
    return figure;
}

Figure figure_of_worths(Charting *charting) {
    Arena *arena = charting->arena;
    Figure figure = {"worth"};
    Numbers ends = {0};
    for (const ReportSection *section = charting->sections; section < charting->sections + charting->count;
         section++) {
        const Advice *advice = section->result->advice;
        Chart chart = {CHART_BARS, section->result,
                       "What pushing one value costs, while the others are specialized",
                       "whiskers and brackets: 95% interval", .of_ratios = true};
        for (size_t i = 0; advice && i < advice->worths.count; i++) {
            const Worth *worth = &advice->worths.items[i];
            Ratio ratio = worth->in_company;
            const char *name = format_key(arena, worth->key);
            if (ratio.verdict != VERDICT_NONE) {
                add_bar(charting, &chart,
                        worth->shape ? arena_format(arena, "%s, %s", name, worth->shape) : name,
                        (Point){ratio.value, 0, ratio.low, ratio.high, ratio_label(arena, ratio)}, &ends);
            }
        }
        figure_add(arena, &figure, &chart);
    }
    share_axis(&figure, axis_of_measurements(arena, &ends, UNIT_RATIO, false),
               "time pushed over time specialized");
    return figure;
}

static bool is_sampled(const ReportSection *section, const VariantResult *variant) {
    return variant && variant_has_time(variant) && variant->samples_ns.count &&
           (section->study || !section->result->advice);
}

// In percent either side of a median: enough for most samples of most variants.
static double reach_of_samples(const Charting *charting) {
    Numbers reaches = {0};
    for (const ReportSection *section = charting->sections; section < charting->sections + charting->count;
         section++) {
        for (size_t i = 0; i < section->experiments.count; i++) {
            LIST_EACH (const VariantResult, variant, &section->experiments.items[i]->variants) {
                if (is_sampled(section, variant)) {
                    Spread spread = spread_of(variant);
                    double reach_ns =
                        fmax(spread.high_ns - variant->median_ns, variant->median_ns - spread.low_ns);
                    LIST_ADD(charting->arena, &reaches, fmin(100, 100 * reach_ns / variant->median_ns));
                }
            }
        }
    }
    return reaches.count ? fmax(0.1, stats_quantile(reaches.items, reaches.count, 0.8)) : 1;
}

static void add_histogram(Charting *charting, Chart *chart, const ReportSection *section, const char *name,
                          double reach) {
    double bins[BINS] = {0};
    size_t samples = 0;
    for (size_t i = 0; i < section->experiments.count; i++) {
        const VariantResult *variant = result_variant(section->experiments.items[i], name);
        if (is_sampled(section, variant)) {
            double reach_ns = variant->median_ns * reach / 100;
            spread_count(variant, (Spread){variant->median_ns - reach_ns, variant->median_ns + reach_ns},
                         bins, BINS);
            samples += variant->samples_ns.count;
        }
    }
    if (samples) {
        Series *series = chart_series(charting, chart, chart_label(charting, chart, name));
        const char *label = format_count(charting->arena, samples, "sample");
        for (size_t bin = 0; bin < BINS; bin++) {
            LIST_ADD(charting->arena, &series->points, (Point){.y = bins[bin], .label = label});
        }
    }
}

Figure figure_of_samples(Charting *charting) {
    Arena *arena = charting->arena;
    const char *study = charting->sections[0].study;
    Figure figure = {study ? arena_format(arena, "%s-samples", study) : "samples",
                     .is_detail = study || charting->sections[0].experiments.count > 1};
    const char *title =
        arena_format(arena, "How the samples%s%s spread", study ? " of " : "", study ? study : "");
    double needed = reach_of_samples(charting);
    ChartAxis axis =
        axis_of_measurements(arena, &(Numbers){(double[]){-needed, needed}, 2}, UNIT_PERCENT, false);
    for (const ReportSection *section = charting->sections; section < charting->sections + charting->count;
         section++) {
        Chart chart = {CHART_HISTOGRAMS, section->result, title,
                       "the outer bins hold all samples beyond them"};
        if (section->experiments.count > 1) {
            chart.title =
                arena_format(arena, "%s, over %zu experiments", chart.title, section->experiments.count);
        }
        StringList names = section_variant_names(arena, section);
        for (size_t i = 0; i < names.count; i++) {
            add_histogram(charting, &chart, section, names.items[i], axis.high);
        }
        figure_add(arena, &figure, &chart);
    }
    share_axis(&figure, axis, "a sample's distance from its median");
    return figure;
}
