#include "report/case_plots.h"

#include "base/text.h"

#include <math.h>

enum { MOST_PLOTS = 16 };

typedef struct {
    size_t count;
    double least_x, most_x, sum_x;
    double least_ns, most_ns;
    bool has_ratios;
} SweepExtent;

static SweepExtent extent_of(const Result *result, const Params *where, const char *x) {
    SweepExtent extent = {.least_x = HUGE_VAL, .least_ns = HUGE_VAL};
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        if (!params_match(&experiment->params, where) || experiment->variants.items->median_ns <= 0) {
            continue;
        }
        double value = params_number(&experiment->params, x);
        extent.count++;
        extent.least_x = fmin(extent.least_x, value);
        extent.most_x = fmax(extent.most_x, value);
        extent.sum_x += value;
        LIST_EACH (const VariantResult, variant, &experiment->variants) {
            extent.least_ns =
                variant->median_ns > 0 ? fmin(extent.least_ns, variant->median_ns) : extent.least_ns;
            extent.most_ns = fmax(extent.most_ns, variant->median_ns);
            extent.has_ratios |= variant->ratio.verdict != VERDICT_NONE;
        }
    }
    return extent;
}

// Values that double, unlike those that count up, crowd at the low end of a linear axis.
static bool suits_log_axis(const SweepExtent *extent) {
    return extent->least_x > 0 && extent->most_x >= 8 * extent->least_x &&
           extent->sum_x / (double)extent->count < 0.45 * (extent->least_x + extent->most_x);
}

static void add_pair(Arena *arena, Result *result, Params where, const char *x) {
    SweepExtent extent = extent_of(result, &where, x);
    if (extent.count < 2) {
        return;
    }
    const char *number = where.count ? arena_format(arena, "-%zu", result->plots.count + 1) : "";
    const char *subject = where.count ? arena_format(arena, "%s, at %s", x, params_format(arena, &where)) : x;
    Plot plot = {.where = where, .x = x, .x_label = x, .log_x = suits_log_axis(&extent)};
    if (extent.has_ratios) {
        plot.name = arena_format(arena, "ratio%s", number);
        plot.title = arena_format(arena, "Time over the baseline's, by %s", subject);
        plot.y = PLOT_RATIO;
        LIST_ADD(arena, &result->plots, plot);
    }
    plot.name = arena_format(arena, "time%s", number);
    plot.title = arena_format(arena, "Time by %s", subject);
    plot.y = PLOT_TIME;
    plot.log_y = extent.most_ns > 20 * extent.least_ns;
    LIST_ADD(arena, &result->plots, plot);
}

void case_plots_add(Arena *arena, Result *result) {
    const Params *previous = NULL;
    LIST_EACH (const ExperimentResult, experiment, &result->experiments) {
        const Params *params = &experiment->params;
        if (!params->count || result->plots.count >= MOST_PLOTS) {
            return;
        }
        if (params->count == 1 && text_equal(params->items[0].name, PARAM_CASE)) {
            continue; // different cases lie on no axis
        }
        // The last parameter changes fastest, so the experiments of one plot follow each other.
        Params others = {params->items, params->count - 1};
        if (!previous || previous->count != params->count || !params_match(previous, &others)) {
            add_pair(arena, result, others, params->items[others.count].name);
        }
        previous = params;
    }
}
